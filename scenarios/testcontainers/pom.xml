<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.proxyproof</groupId>
    <artifactId>proxyproof-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>proxyproof-testcontainers</artifactId>
  <description>The lab as a Testcontainers container.</description>

  <dependencies>
    <dependency>
      <groupId>dev.proxyproof</groupId>
      <artifactId>proxyproof-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>${testcontainers.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.proxyproof</groupId>
      <artifactId>proxyproof-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
