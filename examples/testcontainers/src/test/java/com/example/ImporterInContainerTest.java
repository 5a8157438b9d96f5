package com.example;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.testcontainers.utility.MountableFile.forHostPath;

import dev.proxyproof.Lab;
import dev.proxyproof.testcontainers.ProxyproofContainer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.OneShotStartupCheckStrategy;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.postgresql.PostgreSQLContainer;

@Testcontainers
class ImporterInContainerTest {
  @Container
  ProxyproofContainer lab =
      new ProxyproofContainer()
          .withScenario(Lab.builder().allow("*.amazonaws.com").direct("db.corp.test"))
          .withVerdictAtEnd();

  @Container PostgreSQLContainer database = lab.peer("db.corp.test", Orders.database());

  @Test
  void theDatabaseGoesDirectAndS3ThroughTheProxy() throws Exception {
    lab.s3().put("shop", "orders.txt", "apples\npears\n");

    try (var importer = lab.attach(importer())) {
      importer.start();
    }

    assertEquals(List.of("apples", "pears"), Orders.in(database));
    assertThat(lab).fetched("db.corp.test:5432").directly();
    assertThat(lab).fetched("*.amazonaws.com").withPath("/orders.txt").viaProxy();
  }

  private GenericContainer<?> importer() {
    return new GenericContainer<>("eclipse-temurin:17-jre")
        .withCopyFileToContainer(forHostPath("target/classes"), "/app/classes")
        .withCopyFileToContainer(forHostPath("target/dependency"), "/app/lib")
        .withCommand("java", "-cp", "/app/classes:/app/lib/*", "com.example.Importer")
        .withEnv("DB_USER", database.getUsername())
        .withEnv("DB_PASSWORD", database.getPassword())
        .withStartupCheckStrategy(
            new OneShotStartupCheckStrategy().withTimeout(Duration.ofMinutes(2)));
  }
}
