package dev.proxyproof;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.embed.ApiAccess;
import dev.proxyproof.journal.Route;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Handlers, the requests that hosts received, and faults that add up. */
class HandlersTest {
  private final Lab.Builder site = Lab.builder().allowBlindSpots().page("https://a.test/*", "page");

  private static String post(Lab lab, String url, String body) throws Exception {
    return ProxiedClient.send(
        lab,
        HttpRequest.newBuilder(URI.create(url))
            .header("X-Key", "header-secret")
            .POST(BodyPublishers.ofString(body)));
  }

  @Test
  void theLastHandlerAnswersUntilTheReset() throws Exception {
    try (Lab lab = site.handle("*.test", request -> Reply.ok("first")).start()) {
      lab.update(
          s ->
              s.handle(
                  "a.test",
                  it ->
                      Reply.ok(
                          it.method() + " " + it.parameter("q").orElseThrow() + " " + it.text())));

      assertThat(post(lab, "https://a.test/x?q=a%20b", "é")).isEqualTo("200 POST a b é");
      assertThat(ProxiedClient.get(lab, "https://b.test/")).isEqualTo("200 first");
      assertThat(lab).passes();

      lab.reset();
      assertThat(lab.requests("*")).isEmpty();
      assertThat(ProxiedClient.get(lab, "https://a.test/")).isEqualTo("200 first");
    }
  }

  @Test
  void aHandlersErrorFailsTheVerdictAndItsTextIsNotStored(@TempDir Path dir) throws Exception {
    RequestHandler picky =
        request -> {
          throw new AssertionError("unexpected " + request.text());
        };
    try (Lab lab = site.handle("a.test", picky).start()) {
      assertThat(post(lab, "https://a.test/x?q=query-secret", "body-secret")).isEqualTo("500");

      assertThatThrownBy(() -> assertThat(lab).passes())
          .hasMessageStartingWith(
              "HANDLER-FAILED  the handler for a.test threw java.lang.AssertionError")
          .hasMessageContainingAll("(HandlersTest.java:", "unexpected body-secret");
      assertThat(lab.recording().journal() + Files.readString(lab.writeReport(dir)))
          .contains("handler-failed")
          .doesNotContain("body-secret", "header-secret", "query-secret");
    }
  }

  @Test
  void aHostsRequestsHaveTheirHeadersQueryAndBody() throws Exception {
    try (Lab lab = site.deny("denied.test").start()) {
      post(lab, "https://a.test/x?q=1", "sent");
      ProxiedClient.get(lab, "https://other.test/y");
      ProxyClient.fetch(lab, "http://denied.test/");

      assertThat(lab.requests("*"))
          .map(Object::toString)
          .containsExactly("POST https://a.test/x", "GET https://other.test/y");
      ReceivedRequest request = lab.requests("a.test").get(0);
      assertThat(
              List.of(
                  request.route(), request.query(), request.text(), request.headers().get("x-key")))
          .containsExactly(Route.PROXY, "q=1", "sent", List.of("header-secret"));
      assertThat(lab.requests("other.test").get(0).body()).isEmpty();
    }
  }

  @Test
  void whatWasNotKeptIsNotPassedOffAsEmpty() throws Exception {
    try (Lab lab = site.start();
        Lab server = Lab.builder().start()) {
      post(lab, "https://a.test/", "x".repeat(1 << 20));
      post(lab, "https://a.test/", "x".repeat((1 << 20) + 1));
      ProxiedClient.send(
          lab,
          HttpRequest.newBuilder(URI.create("https://absent.s3.amazonaws.com/k"))
              .PUT(BodyPublishers.ofString("refused")));
      lab.update(s -> s.forward("real.test", server.proxyUri().toString()));
      ProxyClient.fetch(lab, "http://real.test/");

      assertThat(lab.requests("a.test").get(0).body()).hasSize(1 << 20);
      assertThatThrownBy(lab.requests("a.test").get(1)::body).hasMessageContaining("1 MiB");
      assertThatThrownBy(lab.requests("*.amazonaws.com").get(0)::body)
          .hasMessageContaining("not read to its end");
      assertThatThrownBy(() -> lab.requests("real.test")).hasMessageContaining("forwarded");
    }
  }

  @Test
  void faultsAddUpAndEachMustStrike() throws Exception {
    NetworkFault busy = NetworkFault.respond(Reply.status(503)).on("a.test");
    try (Lab lab = site.start()) {
      assertThatThrownBy(() -> assertThat(lab).everyFaultStruck()).hasMessageContaining("no fault");
      lab.update(s -> s.fault(busy.times(1)));
      assertThat(ProxyClient.fetch(lab, "http://a.test/")).contains(" 503 ");

      lab.update(s -> s.fault(busy.withPath("/b").times(2)));
      assertThat(ProxyClient.fetch(lab, "http://a.test/")).contains(" 200 ");
      assertThat(ProxyClient.fetch(lab, "http://a.test/b")).contains(" 503 ");
      assertThatThrownBy(() -> assertThat(lab).everyFaultStruck())
          .hasMessageStartingWith("NOT-SEEN  fault 2, on a.test/b, struck 1 of 2 times");
      ProxyClient.fetch(lab, "http://a.test/b");
      assertThat(lab).everyFaultStruck();

      lab.update(s -> s.set("faults", List.of()).fault(busy.withPath("/c")));
      assertThatThrownBy(() -> assertThat(lab).everyFaultStruck())
          .hasMessageContaining("fault 1, on a.test/c, struck 0");
    }
  }

  @Test
  void aContainerRefusesAHandler() {
    assertThatThrownBy(() -> ApiAccess.definition(site.handle("a.test", request -> Reply.ok(""))))
        .hasMessageContaining("container");
  }
}
