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

  <!-- What applications depend on: with the driver come the statements and their procedures. -->
  <artifactId>pintail-sql</artifactId>
  <description>The JDBC driver, with all of DuckLake's SQL</description>

  <dependencies>
    <dependency>
      <groupId>dev.pintail</groupId>
      <artifactId>pintail-statements</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pintail</groupId>
      <artifactId>pintail-load</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pintail</groupId>
      <artifactId>pintail-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${project.basedir}/../target/generated-sources/facades</root>
              </compileSourceRoots>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../core/src/fixtures/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
