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
  <artifactId>rowsift-examples</artifactId>
  <description>The examples of the binding and, in the profile bench, its benchmarks</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <built.package>examples</built.package>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.rowsift</groupId>
      <artifactId>rowsift-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.roaringbitmap</groupId>
      <artifactId>RoaringBitmap</artifactId>
      <version>${roaringbitmap.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>dev/rowsift/${built.package}/**/*.java</includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>bench</id>
      <properties>
        <built.package>bench</built.package>
        <jmh.version>1.37</jmh.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jmh</groupId>
          <artifactId>jmh-core</artifactId>
          <version>${jmh.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-c-data</artifactId>
          <version>${arrow.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-memory-unsafe</artifactId>
          <version>${arrow.version}</version>
        </dependency>
        <dependency>
          <!-- Arrow's classes carry these annotations, and javac warns if it cannot find them. -->
          <groupId>org.checkerframework</groupId>
          <artifactId>checker-qual</artifactId>
          <version>3.45.0</version>
          <scope>provided</scope>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-nop</artifactId>
          <version>2.0.13</version>
        </dependency>
      </dependencies>
      <build>
        <directory>target/bench</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <!-- JMH's processor does not claim its own annotations. -->
                <arg>-Xlint:-processing</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
