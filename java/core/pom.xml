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
  <artifactId>rowsift-core</artifactId>
  <name>rowsift core</name>
  <description>Roaring bitmaps to ranges, positions and Parquet rows, with the native library inside</description>

  <properties>
    <skipCoreTests>${skipTests}</skipCoreTests>
    <!-- `make test-java` makes these two. -->
    <rowsift.test.files>${project.basedir}/../../build/java-files</rowsift.test.files>
    <rowsift.test.panicking>${project.basedir}/../../target/panicking/librowsift.so</rowsift.test.panicking>
    <rowsift.test.log>${project.build.directory}/unit-tests-jvm.log</rowsift.test.log>
    <rowsift.test.relocated>${project.build.directory}/relocated/rowsift.jar</rowsift.test.relocated>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>${rowsift.natives}</directory>
        <targetPath>dev/rowsift/native</targetPath>
      </resource>
      <resource>
        <directory>${project.basedir}/../..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Automatic-Module-Name>dev.rowsift</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skipTests>${skipCoreTests}</skipTests>
          <!-- Only Arrow Java needs java.nio opened. Java 8 knows neither of the last two options. -->
          <argLine>
            -Xcheck:jni -XX:+UnlockDiagnosticVMOptions
            -XX:-DisplayVMOutput -XX:+LogVMOutput "-XX:LogFile=${rowsift.test.log}"
            -XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.nio=ALL-UNNAMED
            --enable-native-access=ALL-UNNAMED
          </argLine>
          <systemPropertyVariables>
            <rowsift.test.files>${rowsift.test.files}</rowsift.test.files>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Maven would download these even for a build that skips the tests. -->
      <id>tests</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
          <value>!true</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.roaringbitmap</groupId>
          <artifactId>RoaringBitmap</artifactId>
          <version>${roaringbitmap.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-c-data</artifactId>
          <version>${arrow.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-memory-unsafe</artifactId>
          <version>${arrow.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <!-- Arrow's classes carry these annotations, and javac warns if it cannot find them. -->
          <groupId>org.checkerframework</groupId>
          <artifactId>checker-qual</artifactId>
          <version>3.45.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-nop</artifactId>
          <version>2.0.13</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <!-- The tests that start JVMs on the packaged jar, and on a relocated copy of it. -->
      <id>hosts</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <executions>
              <execution>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <outputFile>${rowsift.test.relocated}</outputFile>
                  <createDependencyReducedPom>false</createDependencyReducedPom>
                  <relocations>
                    <relocation>
                      <pattern>dev.rowsift</pattern>
                      <shadedPattern>vendor.shaded</shadedPattern>
                    </relocation>
                  </relocations>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <argLine>-XX:+IgnoreUnrecognizedVMOptions --enable-native-access=ALL-UNNAMED</argLine>
              <systemPropertyVariables>
                <rowsift.test.files>${rowsift.test.files}</rowsift.test.files>
                <rowsift.test.panicking>${rowsift.test.panicking}</rowsift.test.panicking>
                <rowsift.test.log>${rowsift.test.log}</rowsift.test.log>
                <rowsift.test.relocated>${rowsift.test.relocated}</rowsift.test.relocated>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
