<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the examples that have dependencies against this checkout's core, without installing that. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>integrations</artifactId>
  <version>1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <modules>
    <module>../yonder-core</module>
    <module>../examples/arrow</module>
    <module>../examples/spark</module>
  </modules>
</project>
