<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.proxyproof</groupId>
  <artifactId>proxyproof-mockserver-peer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>MockServer's class path. It is outside the build, which need not fetch its 158 jars.</description>

  <dependencies>
    <dependency>
      <groupId>org.mock-server</groupId>
      <artifactId>mockserver-netty</artifactId>
      <version>9.4.0</version>
    </dependency>
  </dependencies>
</project>
