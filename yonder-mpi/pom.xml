<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.yonder</groupId>
    <artifactId>yonder-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>yonder-mpi</artifactId>
  <name>Yonder for MPI programs</name>
  <description>Open MPI's Java API on Yonder</description>

  <dependencies>
    <dependency>
      <groupId>dev.yonder</groupId>
      <artifactId>yonder-mpi-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
