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

  <artifactId>rowsift-paimon-bench</artifactId>
  <description>The Paimon benchmarks and demo</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <!-- First, so that Paimon takes its Parquet format from it. -->
    <dependency>
      <groupId>dev.rowsift</groupId>
      <artifactId>rowsift-paimon</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.rowsift</groupId>
      <artifactId>rowsift-paimon-fixtures</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
