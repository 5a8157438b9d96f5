<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.proxyproof</groupId>
  <artifactId>proxyproof-parent</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>testing</module>
    <module>proxy/core</module>
    <module>proxy/engine</module>
    <module>simulator</module>
    <module>scenarios/model</module>
    <module>scenarios/verdict</module>
    <module>scenarios/lab</module>
    <module>scenarios/api</module>
    <module>scenarios/junit</module>
    <module>scenarios/testcontainers</module>
    <module>scenarios/cli</module>
    <module>scenarios/jar</module>
    <module>scenarios/benchmarks</module>
    <module>scenarios/acceptance</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <root>${maven.multiModuleProjectDirectory}</root>
    <slow.tag>slow</slow.tag>

    <asm.version>9.11.1</asm.version>
    <assertj.version>3.27.7</assertj.version>
    <bouncycastle.version>1.87</bouncycastle.version>
    <jackson.version>2.23.0</jackson.version>
    <!-- The oldest major that users may bring; the sample project also runs on JUnit 6. -->
    <junit.version>5.14.5</junit.version>
    <netty.version>4.2.21.Final</netty.version>
    <picocli.version>4.7.7</picocli.version>
    <snakeyaml.version>3.2</snakeyaml.version>
    <testcontainers.version>2.0.5</testcontainers.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <proc>none</proc>
            <compilerArgs>
              <!-- Linking each concatenation at run time is a visible share of start-up. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <!-- Tests name real hosts, so their JVM gets a network with no way out. -->
            <jvm>${root}/testing/bin/java</jvm>
            <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
            <excludedGroups>${slow.tag}</excludedGroups>
            <environmentVariables>
              <JAVA_HOME>${java.home}</JAVA_HOME>
            </environmentVariables>
            <systemPropertyVariables>
              <proxyproof.root>${root}</proxyproof.root>
              <io.netty.leakDetection.level>paranoid</io.netty.leakDetection.level>
              <io.netty.customResourceLeakDetector>dev.proxyproof.testing.FailingLeakDetector</io.netty.customResourceLeakDetector>
              <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
              <junit.jupiter.execution.timeout.default>120s</junit.jupiter.execution.timeout.default>
            </systemPropertyVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- Adds the tests that take minutes. -->
      <id>slow</id>
      <properties>
        <slow.tag>none</slow.tag>
      </properties>
    </profile>
    <profile>
      <!-- Formatter, linter and type checker. -Dquick leaves them out. -->
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <googleJavaFormat>
                  <version>1.28.0</version>
                </googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <proc combine.self="override"/>
              <showWarnings>true</showWarnings>
              <compilerArgs combine.children="append">
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xlint:all,-processing,-classfile,-path</arg>
                    <arg>-Xplugin:ErrorProne ${errorprone.off} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.proxyproof</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.off} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
      <properties>
        <!-- Every Netty write returns a future, and literal addresses are this product's subject. -->
        <errorprone.off>-Xep:FutureReturnValueIgnored:OFF -Xep:AddressSelection:OFF -Xep:StringSplitter:OFF</errorprone.off>
      </properties>
    </profile>
  </profiles>
</project>
