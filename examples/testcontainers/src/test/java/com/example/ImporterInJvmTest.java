package com.example;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.postgresql.PostgreSQLContainer;

@Testcontainers
@ProxyLab
class ImporterInJvmTest {
  @Container static PostgreSQLContainer database = Orders.database();

  @Test
  void theDatabaseGoesDirectAndS3ThroughTheProxy(Lab lab) throws Exception {
    String server = "tcp://" + database.getHost() + ":" + database.getFirstMappedPort();
    lab.update(s -> s.forward("db.corp.test:5432", server).direct("db.corp.test"));
    lab.s3().put("shop", "orders.txt", "apples\npears\n");

    Importer.run(database.getUsername(), database.getPassword());

    assertEquals(List.of("apples", "pears"), Orders.in(database));
    assertThat(lab).fetched("db.corp.test:5432").directly();
    assertThat(lab).fetched("*.amazonaws.com").withPath("/orders.txt").viaProxy();
  }
}
