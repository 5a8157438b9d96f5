package dev.proxyproof.acceptance.containers;

import static dev.proxyproof.LabAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.Lab;
import dev.proxyproof.LabFinding;
import dev.proxyproof.testcontainers.ProxyproofContainer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.OneShotStartupCheckStrategy;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.lifecycle.TestDescription;

/**
 * What a lab in a container offers beside capture. One lab serves most tests, as it starts slowly.
 */
@Tag("docker")
@Timeout(300)
class WholeLabTest {
  private static ProxyproofContainer lab;
  private static GenericContainer<?> peer;
  private static GenericContainer<?> early;

  @BeforeAll
  static void start() {
    Docker.require();
    lab = new ProxyproofContainer().withScenario(Lab.builder().direct("db.test"));
    lab.withExposedPorts(8081);
    peer = lab.peer("db.test", server(7000, "peer").withExposedPorts(7000));
    early = lab.attach(server(8080, "early")).withExposedPorts(8080);
    lab.start();
  }

  @AfterAll
  static void stop() {
    if (lab != null) {
      lab.close();
      peer.close();
    }
  }

  @BeforeEach
  void reset() {
    lab.reset();
  }

  @Test
  void itsObjectsAreReadAndWrittenFromJava(@TempDir Path dir) throws Exception {
    String key = "a b/../ü+%2F?";
    lab.s3()
        .put("infra", key, "text")
        .put("infra", "file", Files.writeString(dir.resolve("f"), "f"));

    assertThat(lab.s3().keys("infra")).containsExactly(key, "file");
    assertThat(lab.s3().get("infra", key)).contains("text".getBytes(UTF_8));
    assertThat(lab.s3().delete("infra", key).delete("infra", key).get("infra", key)).isEmpty();
    assertThat(lab.recording().attempts()).isEmpty();
    assertThat(output("curl -fsS '" + lab.s3().presign("infra", "file") + "'")).isEqualTo("f");
    assertThatThrownBy(() -> lab.s3().put("No Bucket", "a", ""))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void anUpdateLastsUntilTheResetAndExcusesNothing(@TempDir Path dir) throws Exception {
    Path page = Files.writeString(dir.resolve("page"), "new");
    lab.update(s -> s.set("web", Map.of("a.test", Map.of("/", Map.of("file", page)))));
    lab.update(s -> s.expectNoContact("a.test"));

    assertThat(output("curl -fsS https://a.test/")).isEqualTo("new");
    assertThat(lab.verdict().errors()).extracting(LabFinding::code).contains("unexpected-contact");
    assertThat(lab.writeReport(dir)).content(UTF_8).contains("unexpected-contact");
    assertThatThrownBy(() -> lab.update(s -> s.set("expect", null)))
        .hasMessageContaining("An update cannot excuse");
    assertThatThrownBy(() -> lab.update(s -> s.set("s3.buckets.late", Map.of())))
        .hasMessageContaining("cannot change during a run");

    lab.reset();
    assertThat(output("curl -sS https://a.test/")).contains("nothing serves a.test");
  }

  @Test
  void aPeerIsReachedUnderItsNameByEitherRoute() {
    assertThat(output("curl -fsS http://db.test:7000/")).isEqualTo("peer");
    assertThat(lab).fetched("db.test:7000").directly();
    assertThat(lab).hasNoBypass();

    lab.webPeer("api.test", peer);
    assertThat(
            output(
                "curl -fsS https://api.test/index.html; no_proxy= NO_PROXY= curl -fsSp db.test:7000"))
        .isEqualTo("peerpeer");
    assertThat(lab).fetched("api.test").withPath("/index.html").viaProxy();
    assertThatThrownBy(() -> assertThat(lab).fetched("db.test").directly())
        .hasMessageContaining("UNEXPECTED-PROXY");
  }

  @Test
  void waitStrategiesAndMappedPortsWorkAndAPortHasOneUser() throws Exception {
    try (var first = early.waitingFor(Wait.forHttp("/"));
        var onTheLabsPort = lab.attach(server(8081, "second")).waitingFor(Wait.forHttp("/"));
        var twin = lab.attach(server(8080, "twin")).withExposedPorts(8080);
        var undeclared = lab.attach(oneShot("busybox httpd -f -p 8080"));
        var late = lab.attach(server(8082, "late")).withExposedPorts(8082)) {
      first.start();
      assertThat(page(first.getFirstMappedPort())).isEqualTo("early");
      onTheLabsPort.start();
      assertThat(page(onTheLabsPort.getMappedPort(8081))).isEqualTo("second");

      assertThatThrownBy(twin::start).rootCause().hasMessageContaining("both want port 8080");
      assertThatThrownBy(undeclared::start)
          .rootCause()
          .hasMessageContaining("a port that is taken");
      assertThatThrownBy(late::start).rootCause().hasMessageContaining("withExposedPorts(8082)");

      first.stop();
      twin.start();
      assertThat(page(twin.getMappedPort(8080))).isEqualTo("twin");
    }
  }

  @Test
  void aFindingNamesTheContainersThatCanHaveCausedIt() throws Exception {
    String bypass = "curl -s --noproxy '*' %s.test || true";
    try (var first = lab.attach(named("whole-lab-first", oneShot(bypass.formatted("a"))));
        var idle = lab.attach(new GenericContainer<>(Docker.CLIENTS).withCommand("sleep 300"));
        var last = lab.attach(named("whole-lab-last", oneShot(bypass.formatted("c"))))) {
      first.start();
      idle.start();
      idle.execInContainer("sh", "-c", bypass.formatted("b"));
      last.start();
    }

    assertThat(lab.verdict().errors())
        .extracting(finding -> finding.host() + " " + finding.from())
        .containsExactly(
            "a.test container whole-lab-first",
            "b.test container " + Docker.CLIENTS + ":latest",
            "c.test container " + Docker.CLIENTS + ":latest or whole-lab-last");
  }

  @Test
  void theVerdictAtTheEndFailsForAViolationFromBeforeAReset() {
    try (var judged = new ProxyproofContainer().withVerdictAtEnd();
        var client = judged.attach(oneShot("curl -s --noproxy '*' a.test || true"))) {
      client.start();
      judged.reset();
      assertThat(judged).neverContacted("*");

      ByteArrayOutputStream printed = new ByteArrayOutputStream();
      PrintStream out = System.out;
      System.setOut(new PrintStream(printed, true, UTF_8));
      try {
        assertThatThrownBy(judged::close)
            .isInstanceOf(AssertionError.class)
            .hasMessageContainingAll("BYPASS  a.test:80", "container " + Docker.CLIENTS);
      } finally {
        System.setOut(out);
      }

      assertThat(judged.isRunning()).isFalse();
      String report = printed.toString(UTF_8).split("proxyproof report: ")[1].strip();
      assertThat(report).contains("/target/proxyproof/", "WholeLabTest/theVerdictAtTheEndFails");
      assertThat(Path.of(report)).content(UTF_8).contains("a.test:80 was dialled directly");
    }
  }

  @Test
  void theVerdictComesWhenTestcontainersEndsATestAndSilenceMustBeMeant() {
    TestDescription test =
        new TestDescription() {
          @Override
          public String getTestId() {
            return "[engine:junit-jupiter]/[class:AgentTest]/[method:fetches()]";
          }

          @Override
          public String getFilesystemFriendlyName() {
            return "fetches";
          }
        };
    assertThatThrownBy(() -> lab.withVerdictAtEnd().afterTest(test, Optional.empty()))
        .hasMessageContainingAll("NOT-SEEN", "neverContacted(\"*\")");

    Exception own = new IOException("the test's own");
    lab.withVerdictAtEnd().afterTest(test, Optional.of(own));
    assertThat(own.getSuppressed()[0]).hasMessageContaining("/fetches-");

    assertThat(lab).neverContacted("*");
    lab.withVerdictAtEnd().afterTest(test, Optional.empty());
  }

  /** It listens only after a while, so a wait that does nothing fails the test. */
  private static GenericContainer<?> server(int port, String text) {
    String script = "printf %s >/tmp/index.html; sleep 0.5; exec busybox httpd -f -h /tmp -p %d";
    return new GenericContainer<>(Docker.CLIENTS)
        .withCommand("sh", "-c", script.formatted(text, port));
  }

  private static GenericContainer<?> oneShot(String script) {
    return new GenericContainer<>(Docker.CLIENTS)
        .withCommand("sh", "-c", script)
        .withStartupCheckStrategy(new OneShotStartupCheckStrategy());
  }

  private static GenericContainer<?> named(String name, GenericContainer<?> container) {
    return container.withCreateContainerCmdModifier(create -> create.withName(name));
  }

  private static String output(String script) {
    try (var client = lab.attach(oneShot(script))) {
      client.start();
      return client.getLogs().strip();
    }
  }

  private static String page(int port) throws Exception {
    try (InputStream in = URI.create("http://127.0.0.1:" + port + "/").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
