package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxyproof.Lab;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Every assertion, holding and failing, with the whole text of its failure. */
class FailureTextTest {
  private static final String A = "https://example.com/a";
  private static final String B = "https://example.com/b";
  private static final Duration LONG = Duration.ofSeconds(100);

  private Lab lab;

  @BeforeEach
  void start() {
    Needs.sealed();
    lab = Lab.builder().page(A, "a").page(B, "b").deny("denied.test").capture().start();
  }

  @AfterEach
  void stop() {
    if (lab != null) {
      lab.close();
    }
  }

  private static void fails(Executable assertion, String text) {
    assertThat(Failures.of(assertion)).isEqualTo(text);
  }

  @Test
  void aBypass() {
    Web.sneak(A);

    fails(
        assertThat(lab)::hasNoBypass,
        """
        BYPASS  example.com:443 was dialled directly and blocked
                expected  through the proxy
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    this client was given NO_PROXY or a ProxySelector of its own; remove that, or give it the proxy

        Seen:
          direct  tcp example.com:443 -> blocked
        """);
    fails(
        () -> assertThat(lab).fetched("example.com"),
        """
        BYPASS  example.com:443 was dialled directly and blocked
                expected  through the proxy
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    this client was given NO_PROXY or a ProxySelector of its own; remove that, or give it the proxy

        Nearest miss: direct tcp example.com:443 -> blocked
          it did not complete

        Seen:
          direct  tcp example.com:443 -> blocked
        """);
  }

  @Test
  void oneFetchThroughTheProxyDoesNotHideAnotherAroundIt() throws IOException {
    Web.get(A);
    Web.sneak(B);

    fails(
        () -> assertThat(lab).fetched("example.com").withPath("/a").viaProxy(),
        """
        BYPASS  example.com:443 was dialled directly and blocked
                expected  through the proxy
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    this client was given NO_PROXY or a ProxySelector of its own; remove that, or give it the proxy

        Seen:
          proxy   GET https://example.com/a -> 200
          direct  tcp example.com:443 -> blocked
        """);
  }

  @Test
  void theOtherRoute() throws IOException {
    Web.get(A);

    fails(
        assertThat(lab).fetched("example.com")::directly,
        """
        UNEXPECTED-PROXY  example.com:443 was asked for through the proxy and answered 200
                expected  directly
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    add "example.com" to http.nonProxyHosts (run.noProxy)

        Nearest miss: proxy GET https://example.com/a -> 200
          it differs in route

        Seen:
          proxy   GET https://example.com/a -> 200
        """);
  }

  @Test
  void anotherHostOrPath() throws IOException {
    Web.get(A);

    fails(
        () -> assertThat(lab).fetched("www.example.com"),
        """
        NOT-SEEN  www.example.com was never fetched
                expected  by either route
                remedy    the workload asked only for example.com; check the rule's host, and how far the workload got

        Nearest miss: proxy GET https://example.com/a -> 200
          it differs in host

        Seen:
          proxy   GET https://example.com/a -> 200
        """);
    fails(
        () -> assertThat(lab).fetched("example.com").withPath("/b"),
        """
        NOT-SEEN  example.com/b was never fetched
                expected  by either route
                remedy    the workload asked for GET https://example.com/a (200); check the rule's port and path, and whether an earlier rule judged the fetch

        Nearest miss: proxy GET https://example.com/a -> 200
          it differs in path

        Seen:
          proxy   GET https://example.com/a -> 200
        """);
  }

  @Test
  void methodAndStatus() throws IOException {
    Web.get("https://example.com/missing");

    assertThat(lab).attempted("example.com").withMethod("get").withStatus(404).viaProxy();
    fails(
        () -> assertThat(lab).fetched("example.com"),
        """
        NOT-COMPLETED  example.com was tried, but not completed: GET https://example.com/missing ended as 404
                expected  by either route
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    the web service answered 404; add the page under web, or accept that with a rule's status: 404

        Nearest miss: proxy GET https://example.com/missing -> 404
          it did not complete; attempted(...) also counts refusals and error statuses

        Seen:
          proxy   GET https://example.com/missing -> 404
        """);
    fails(
        () -> assertThat(lab).attempted("example.com").withMethod("PUT"),
        """
        NOT-SEEN  no attempt matches PUT example.com
                expected  by either route

        Nearest miss: proxy GET https://example.com/missing -> 404
          it differs in method

        Seen:
          proxy   GET https://example.com/missing -> 404
        """);
    fails(
        () -> assertThat(lab).attempted("example.com").withStatus(200),
        """
        NOT-SEEN  no attempt matches example.com
                expected  by either route, with status 200

        Nearest miss: proxy GET https://example.com/missing -> 404
          it differs in status

        Seen:
          proxy   GET https://example.com/missing -> 404
        """);
  }

  @Test
  void outcome() throws IOException {
    Web.get("http://denied.test/");

    assertThat(lab).attempted("denied.test").withOutcome(Outcome.DENIED);
    fails(
        () -> assertThat(lab).attempted("denied.test").withOutcome(Outcome.SERVED),
        """
        NOT-SEEN  no attempt matches denied.test
                expected  by either route, with outcome served

        proxy-denied  denied.test:80 was refused by the proxy
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    it is refused by proxy.deny: denied.test; stop fetching from the host, or remove that entry

        Nearest miss: proxy GET http://denied.test/ -> 403 denied
          it differs in outcome

        Seen:
          proxy   GET http://denied.test/ -> 403 denied
        """);
  }

  @Test
  void countAndOrder() throws IOException {
    Web.get(A);
    Web.get(B);
    Web.get(A);
    var a = assertThat(lab).fetched("example.com").withPath("/a");
    var b = assertThat(lab).fetched("example.com").withPath("/b");

    a.times(2).atLeast(2).before(b);
    fails(
        () -> a.times(1),
        """
        COUNT  example.com/a was fetched 2 times
                expected  once, by either route

        Seen:
          proxy   GET https://example.com/a -> 200 (2 times)
          proxy   GET https://example.com/b -> 200
        """);
    fails(
        () -> b.atLeast(2),
        """
        COUNT  example.com/b was fetched once
                expected  at least 2 times, by either route

        Seen:
          proxy   GET https://example.com/a -> 200 (2 times)
          proxy   GET https://example.com/b -> 200
        """);
    fails(
        () -> b.before(a),
        """
        ORDER  example.com/b was not fetched before example.com/a
                first     proxy GET https://example.com/a -> 200
                then      proxy GET https://example.com/b -> 200

        Seen:
          proxy   GET https://example.com/a -> 200 (2 times)
          proxy   GET https://example.com/b -> 200
        """);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.times(0))
        .withMessageContaining("neverContacted");
  }

  @Test
  void neverContacted() throws IOException {
    Web.get("http://denied.test/");

    assertThat(lab).neverContacted("example.com");
    fails(
        () -> assertThat(lab).neverContacted("*.test"),
        """
        UNEXPECTED-CONTACT  denied.test:80 was asked for through the proxy and refused
                expected  no contact
                from      dev.proxyproof.acceptance.embed.Web.read(Web.java)
                remedy    turn off whatever contacts denied.test, or change the rule

        Seen:
          proxy   GET http://denied.test/ -> 403 denied
        """);
  }

  @Test
  void silenceProvesNothing() {
    String text =
        """
        NOT-SEEN  the workload made no attempt at all, so nothing was proved
                remedy    make the workload fetch by a real host name, since its own loopback is not watched; if it must stay silent, add {host: "*", route: none} to expect

        Seen: no attempt at all
        """;
    fails(assertThat(lab)::hasNoBypass, text);
    fails(assertThat(lab)::passes, text);
    fails(() -> assertThat(lab).neverContacted("example.com"), text);
    assertThat(lab).neverContacted("*");
  }

  @Test
  void aPlainLabCannotVouchForARoute() throws IOException {
    try (Lab plain = Lab.builder().page(A, "a").start()) {
      Web.get("http://example.com/a", new Proxy(Proxy.Type.HTTP, plain.proxyAddress()));

      assertThat(plain).fetched("example.com");
      String text =
          """
          BLIND-SPOT  the embedded lab was not capturing direct traffic, so a bypass would not show
                  remedy    start it with Lab.builder().capture(), or use @ProxyLab; or set allowBlindSpots: true to judge the proxied traffic alone

          Seen:
            proxy   GET http://example.com/a -> 200
          """;
      fails(assertThat(plain)::hasNoBypass, text);
      fails(assertThat(plain).fetched("example.com")::viaProxy, text);
      fails(() -> assertThat(plain).neverContacted("other.test"), text);

      plain.update(Lab.Builder::allowBlindSpots);
      assertThat(plain).hasNoBypass().fetched("example.com").viaProxy();
    }
  }

  @Test
  void withinWaitsForBackgroundTraffic() throws Exception {
    lab.update(s -> s.yaml("faults: [{path: /a, delay: 200ms}]"));
    FutureTask<String> later =
        new FutureTask<>(() -> Web.get(A) + Web.get(B) + Web.sneak("https://late.test/"));
    new Thread(later).start();

    assertThat(lab).within(LONG).fetched("example.com").withPath("/b").viaProxy();
    assertThat(Failures.of(assertThat(lab).within(LONG)::hasNoBypass))
        .startsWith("BYPASS  late.test:443");
    assertThat(
            Failures.of(() -> assertThat(lab).within(Duration.ofMillis(50)).fetched("never.test")))
        .startsWith("NOT-SEEN  ");
    assertThat(later.get()).isEqualTo("abfailed");
  }

  @Test
  void aRecordingStaysAsItWasTaken() throws IOException {
    Web.get(A + "?token=secret");
    var recording = lab.recording();
    Web.sneak(B);

    assertThat(recording).hasNoBypass();
    assertThat(recording.journal()).contains("\"path\":\"/a\"").doesNotContain("secret");
    assertThat(lab.attempts())
        .map(
            a ->
                List.of(
                        a.kind(),
                        a.route(),
                        a.host(),
                        a.port(),
                        a.method(),
                        a.path(),
                        a.status(),
                        a.outcome(),
                        a.stack().size() > 1)
                    .toString())
        .containsExactly(
            "[TUNNEL, PROXY, example.com, 443, CONNECT, , 200, SERVED, false]",
            "[REQUEST, PROXY, example.com, 443, GET, /a, 200, SERVED, false]",
            "[CONNECTION, DIRECT, example.com, 443, , , 0, BLOCKED, true]");
  }
}
