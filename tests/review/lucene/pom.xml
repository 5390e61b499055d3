<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars that Lucene.java runs with. Nothing is built. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>nvstream</groupId>
  <artifactId>synonym-check</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-kuromoji</artifactId>
      <version>9.12.1</version>
    </dependency>
  </dependencies>
</project>
