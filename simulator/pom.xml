<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.proxyproof</groupId>
    <artifactId>proxyproof-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>proxyproof-simulator</artifactId>
  <description>What lives behind host names.</description>

  <dependencies>
    <dependency>
      <groupId>dev.proxyproof</groupId>
      <artifactId>proxyproof-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-dns</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.proxyproof</groupId>
      <artifactId>proxyproof-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
