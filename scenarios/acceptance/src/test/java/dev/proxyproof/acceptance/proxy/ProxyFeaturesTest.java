package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.netty.DisposableServer;

/** Upstreams, TLS, a parent and faults, as real clients meet them from the sandbox. */
class ProxyFeaturesTest {
  @TempDir static Path dir;
  private static Run run;
  private static List<Origin.Seen> atOrigin;
  private static List<String> parentLog;

  @BeforeAll
  @Timeout(300)
  static void runEveryCase() throws Exception {
    Needs.program("curl");
    try (Origin origin = new Origin(dir);
        Daemon squid = Daemon.squid(dir);
        ServerSocket silent = Fixtures.listener()) {
      DisposableServer streams =
          Streams.serve(dir.resolve("origin.pem"), dir.resolve("origin.key"));
      try {
        run =
            Run.of(
                dir,
                Files.readString(Fixtures.scripts().resolve("features.yaml"))
                    .replace("@SCRIPTS@", Fixtures.scripts().toString())
                    .replace("@JAVA@", Command.java())
                    .replace("@CLASSPATH@", System.getProperty("java.class.path"))
                    .replace("@HTTP@", origin.http())
                    .replace("@HTTPS@", origin.https())
                    .replace("@TLS_PORT@", Integer.toString(URI.create(origin.https()).getPort()))
                    .replace("@STREAMS_PORT@", Integer.toString(streams.port()))
                    .replace("@SILENT_PORT@", Integer.toString(silent.getLocalPort()))
                    .replace("@SQUID_PORT@", Integer.toString(squid.port())));
      } finally {
        streams.disposeNow();
      }
      squid.stop();
      atOrigin = origin.take();
      parentLog = Files.readAllLines(squid.out().resolve("access.log"));
    }
  }

  @Test
  void everyCaseGoesAsItExpects() {
    assertThat(run.exit()).as(run.err()).isZero();
  }

  @Test
  void http2AndWebSocketsPassThroughATunnelUnread() throws IOException {
    assertThat(run.inCase("tunnel").errors()).isEmpty();
    assertThat(seen("tunnel", "method")).containsOnly("CONNECT");
  }

  @Test
  void http2AndWebSocketsPassThroughInterception() throws IOException {
    assertThat(run.inCase("intercepted").errors()).isEmpty();
    assertThat(seen("intercepted", "alpn")).filteredOn("h2"::equals).hasSize(4);
    assertThat(seen("intercepted", "upgrade")).containsExactly("websocket");
  }

  @Test
  void http2CanBeSwitchedOff() throws IOException {
    assertThat(curl("http2-off")).containsExactly("200 1.1 0123456789");
    assertThat(seen("http2-off", "alpnOffered")).containsExactly("h2,http/1.1");
  }

  @Test
  void anUpstreamsIssuerAndNameAreVerified() throws IOException {
    for (String name : List.of("unknown-issuer", "wrong-name")) {
      assertThat(curl(name)).singleElement().asString().startsWith("502").contains("certificate");
    }
    assertThat(atOrigin).extracting(Origin.Seen::line).doesNotContain("GET /");
  }

  @Test
  void theProxyListensOnTls() throws IOException {
    assertThat(curl("tls-listener")).containsExactly("200 1.1 0123456789", "200 2 0123456789");
    assertThat(seen("tls-to-plain", "cause")).containsExactly("tls-to-plain-proxy");
  }

  @Test
  void squidServesAsTheParent() throws IOException {
    assertThat(curl("parent")).containsExactly("200 1.1 got 0", "200 1.1 got 0", "000 0 ");
    assertThat(curl("parent-intercepted")).containsExactly("200 2 got 0");
    assertThat(parentLog).filteredOn(line -> line.contains("/200 ")).hasSize(3);
    assertThat(atOrigin)
        .extracting(Origin.Seen::line)
        .containsExactly("GET /a", "GET /b", "GET /c");
    assertThat(atOrigin).noneMatch(seen -> seen.headers().containsKey("Proxy-authorization"));
  }

  /** The client could not answer such a challenge, since its own login ends at the lab. */
  @Test
  void aParentsChallengeIsNotPassedOn() throws IOException {
    assertThat(seen("parent-refuses", "status")).containsExactly("502", "502");
    assertThat(seen("parent-refuses", "reason")).hasSize(2).allMatch(why -> why.contains("407"));
  }

  @Test
  void eachFaultStrikesEachProtocol() throws IOException {
    assertThat(curl("faults"))
        .containsExactly(
            "respond, 503 busy, 503 busy, 503 busy",
            "reset, failed, failed, failed",
            "truncate, failed, failed, failed",
            "delay, 200 0123456789, 200 0123456789, 200 0123456789",
            "throttle, 200 0123456789, 200 0123456789, 200 0123456789",
            "hang, timed out, timed out, timed out",
            "idle, failed, failed, failed",
            "down, failed, failed, failed");
    assertThat(seen("faults", "fault"))
        .containsOnly(
            "respond", "reset", "truncate", "delay", "throttle", "hang", "idleCut", "down");
    // Of the eight rules, only those of the two late answers are satisfied.
    assertThat(run.inCase("faults").errors())
        .hasSize(6)
        .allMatch(error -> error.startsWith("not-completed"));
  }

  private static List<String> curl(String name) throws IOException {
    return Files.readAllLines(dir.resolve(name + ".txt"));
  }

  private static List<String> seen(String name, String field) throws IOException {
    return Fixtures.values(run.inCase(name).attempts(), field);
  }
}
