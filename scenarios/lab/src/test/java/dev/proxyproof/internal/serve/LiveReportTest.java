package dev.proxyproof.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The live page's data is kept between calls, and must still follow the verdict. */
class LiveReportTest {
  @TempDir Path dir;

  @Test
  void earlierRequestsAreJudgedAgainWhenTheirVerdictChanges() throws Exception {
    try (Bench bench =
        new Bench(
            dir,
            """
            allowBlindSpots: true
            web: {a.test: {/: {sequence: [{status: 503}, up]}}}
            expect: [{host: a.test, route: proxy}]
            """)) {
      bench.fetch("http://a.test/");
      assertThat(routes(bench)).containsExactly("not-completed 1");

      bench.fetch("http://a.test/");
      assertThat(routes(bench)).containsExactly("null 2");

      bench.call("POST /v1/scenario", "expect: [{host: a.test, route: none}]").json();
      assertThat(routes(bench)).containsExactly("unexpected-contact 2");

      bench.control.reset();
      assertThat(routes(bench)).isEmpty();
      assertThat(bench.fetch("http://a.test/").status()).as("the sequence, anew").isEqualTo(503);
    }
  }

  /** Each route's violation and count. */
  private static List<String> routes(Bench bench) throws Exception {
    Map<?, ?> run = (Map<?, ?>) ((List<?>) bench.call("GET /v1/report").json().get("runs")).get(0);
    return ((List<?>) run.get("routes"))
        .stream()
            .map(route -> (Map<?, ?>) route)
            .map(route -> route.get("violation") + " " + route.get("attempts"))
            .toList();
  }
}
