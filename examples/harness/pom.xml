<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.embertap</groupId>
    <artifactId>embertap-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>embertap-harness</artifactId>
  <description>Starts real Spark jobs for the demo, the system tests and the benchmarks.</description>

  <dependencies>
    <dependency>
      <groupId>io.embertap</groupId>
      <artifactId>embertap-streams-app</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
