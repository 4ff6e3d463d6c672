<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pintail</groupId>
    <artifactId>pintail-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pintail-bridge</artifactId>
  <description>Iceberg and Delta views of a lake, and imports from them</description>

  <dependencies>
    <dependency>
      <groupId>dev.pintail</groupId>
      <artifactId>pintail-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-core</artifactId>
      <version>1.12.0</version>
    </dependency>
    <dependency>
      <groupId>dev.pintail</groupId>
      <artifactId>pintail-sql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.pintail</groupId>
      <artifactId>pintail-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
