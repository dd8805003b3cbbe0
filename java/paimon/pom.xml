<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rowsift</groupId>
    <artifactId>rowsift-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rowsift-paimon</artifactId>
  <name>rowsift for Apache Paimon</name>
  <description>Reads Paimon's Parquet files through rowsift, in one self-contained jar</description>

  <properties>
    <!-- Flink and shell globs order jars by name, and this one must come before Paimon's. -->
    <first.jar>${project.build.directory}/0-${project.build.finalName}.jar</first.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rowsift</groupId>
      <artifactId>rowsift-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.paimon</groupId>
      <artifactId>paimon-bundle</artifactId>
      <version>${paimon.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- A catalog's context names Hadoop's Configuration. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>${hadoop.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Paimon's copy of Caffeine names these, and the compiler warns if they are absent. -->
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.36.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or an unchanged module would shade its own output again, with the library it had then. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <filters>
            <filter>
              <artifact>dev.rowsift:rowsift-core</artifact>
              <excludes>
                <exclude>META-INF/MANIFEST.MF</exclude>
                <exclude>META-INF/maven/**</exclude>
              </excludes>
            </filter>
          </filters>
          <!-- This jar goes first on the class path, so it must not hide a host's own rowsift-core. -->
          <relocations>
            <relocation>
              <pattern>dev.rowsift</pattern>
              <shadedPattern>dev.rowsift.paimon.internal</shadedPattern>
              <excludes>
                <exclude>dev.rowsift.paimon.**</exclude>
              </excludes>
            </relocation>
          </relocations>
        </configuration>
        <executions>
          <execution>
            <id>for-lib-directories</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${first.jar}</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>for-maven</id>
            <goals>
              <goal>shade</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
