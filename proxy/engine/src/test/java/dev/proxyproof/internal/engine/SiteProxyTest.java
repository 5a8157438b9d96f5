package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.testing.Needs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Block pages, exempt hosts, private addresses and silent metadata. */
class SiteProxyTest {
  private static final String PAGE = "deny: [sim.test], blockPage: {status: 200, text: <b>No</b>}";
  private static final String CONNECT = "CONNECT sim.test:443 HTTP/1.1\r\n\r\n";

  @Test
  void aBlockPageIsRecordedAsADenialWhateverItsStatus() throws Exception {
    try (Bench bench = new Bench("proxy: {" + PAGE + "}");
        Wire wire = bench.proxy()) {
      assertThat(wire.send(Wire.get("http://sim.test/")).message())
          .startsWith("HTTP/1.1 200")
          .containsIgnoringCase("content-type: text/html")
          .endsWith("<b>No</b>");
      assertThat(wire.send(CONNECT).message()).startsWith("HTTP/1.1 403").endsWith("<b>No</b>");

      assertThat(bench.attempts())
          .extracting(Attempt::outcome)
          .containsExactly(Outcome.DENIED, Outcome.DENIED);
      assertThat(bench.attempts().get(0).detail(Detail.RULE)).isEqualTo("proxy.deny: sim.test");
    }
  }

  @Test
  void anInterceptingProxyShowsItsBlockPageInsideTheTunnel() throws Exception {
    try (Bench bench = new Bench("proxy: {intercept: true, " + PAGE + "}");
        Wire wire =
            bench
                .tunnel("sim.test:443")
                .tls(Bench.trusting(Bench.AUTHORITIES.corporate()), "sim.test")) {
      for (String path : List.of("/a", "/b")) {
        assertThat(wire.send(Wire.get(path)).message())
            .startsWith("HTTP/1.1 200")
            .endsWith("<b>No</b>");
      }

      assertThat(bench.attempts().subList(1, 3))
          .extracting(Attempt::outcome)
          .containsOnly(Outcome.DENIED);
    }
  }

  @Test
  void anExemptHostKeepsItsOwnCertificate() throws Exception {
    try (Bench bench = new Bench("proxy: {intercept: {except: ['*.bank.test']}}");
        Wire bank =
            bench
                .tunnel("a.bank.test:443")
                .tls(Bench.trusting(Bench.AUTHORITIES.lab()), "a.bank.test");
        Wire other =
            bench
                .tunnel("sim.test:443")
                .tls(Bench.trusting(Bench.AUTHORITIES.corporate()), "sim.test")) {
      assertThat(bank.send(Wire.get("/")).message()).doesNotContainIgnoringCase("via:");
      assertThat(other.send(Wire.get("/")).message()).containsIgnoringCase("via:");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "10.1.2.3, 502",
    "[fd00::1], 502",
    "db.corp.test, 502",
    "api.default.svc, 502",
    "sim.test, 200",
    "169.254.169.254, 403"
  })
  void aProxyOutsideCannotReachPrivateAddresses(String host, int status) throws Exception {
    Needs.sealed();
    try (Bench bench =
            new Bench(
                "{proxy: {reachesPrivate: false}, network: {records: {db.corp.test: [192.168.0.5]}}}");
        Wire wire = bench.proxy()) {
      assertThat(wire.send(Wire.get("http://" + host + "/")).head())
          .startsWith("HTTP/1.1 " + status);
    }
  }

  @Test
  void silentMetadataNeitherAnswersNorResets() throws Exception {
    try (Bench bench = new Bench("network: {metadata: silent, direct: open}");
        Wire wire = bench.direct("169.254.169.254", 80).send(Wire.get("/"))) {
      wire.socket.shutdownOutput();

      assertThat(wire.rest()).isEmpty();
      assertThat(bench.attempts())
          .extracting(Attempt::reason)
          .containsExactly("network.metadata is silent");
    }
  }
}
