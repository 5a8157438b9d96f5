package dev.proxyproof.internal.simulator.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebServiceTest {
  public record Web(@Key("") Map<String, Site> web) {}

  private final Service web =
      new WebService(
          Binder.bind(
                  """
                  web:
                    "*:443": {/*: anything}
                    "*.test": {/*: wider}
                    "*.a.test": {/*: wild}
                    www.a.test:
                      /docs/*: {templateText: "${workdir}", status: 203, headers: {Content-Type: text/html}}
                      "/docs/exact ": exact
                      /old: {redirect: "https://b.test/new"}
                      /moved: {redirect: /old, status: 308}
                    www.a.test:8443: {/: other port}
                  """,
                  Web.class)
              .web(),
          List.of(),
          new SequenceCounts(),
          new SimulatorContext(new Journal(), text -> "expanded", null, null, Clock.systemUTC()));

  @ParameterizedTest
  @CsvSource({
    "http://x.a.test/any, 200, wild",
    "https://x.b.test/any, 200, wider",
    "https://example.com/, 200, anything",
    "https://www.a.test/docs/exact?q, 200, exact",
    "https://www.a.test/docs/a/b, 203, expanded",
    "https://www.a.test:8443/, 200, other port",
    "https://www.a.test/old, 302, ''",
    "https://www.a.test/moved, 308, ''",
    "https://www.a.test/gone, 404, proxyproof: www.a.test has no such page"
  })
  void answers(String url, int status, String body) throws Exception {
    Response response = web.handle(Request.of("GET", url));

    assertThat(response.status()).isEqualTo(status);
    assertThat(new String(response.body().bytes(), UTF_8)).startsWith(body);
  }

  @Test
  void setsHeaders() throws Exception {
    assertThat(web.handle(Request.of("GET", "http://www.a.test/old")).headers().all("location"))
        .containsExactly("https://b.test/new");
    assertThat(
            web.handle(Request.of("GET", "http://www.a.test/docs/")).headers().all("content-type"))
        .containsExactly("text/html");
  }

  @Test
  void servesOnlyItsPorts() {
    assertThat(web.ports()).containsExactly(80, 443, 8443);
    assertThat(web.serves(new Endpoint("x.a.test", 8443))).isFalse();
  }
}
