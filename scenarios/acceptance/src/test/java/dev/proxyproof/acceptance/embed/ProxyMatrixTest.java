package dev.proxyproof.acceptance.embed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.junit.ProxyMatrix;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;

class ProxyMatrixTest {
  @ProxyLab(yaml = "web: {a.test: {/ok: ok}}")
  static class Suite {
    /** A careless client, which hides its failure. */
    private static String get(String url) {
      try (InputStream in = URI.create(url).toURL().openStream()) {
        return new String(in.readAllBytes(), UTF_8);
      } catch (IOException e) {
        return "";
      }
    }

    @ProxyMatrix(only = {"plain", "upper-case"})
    void variablesAlone() {
      get("http://a.test/ok");
    }

    @ProxyMatrix(
        jvmSettings = true,
        only = {"plain", "socks5", "intercept", "ntlm", "imds-hop-limit"})
    void properties(Lab lab) {
      lab.update(s -> s.page("https://b.test/", "b"));
      get("https://b.test/");
    }

    @ProxyMatrix(jvmSettings = true, only = "intercept")
    void noTls() {
      get("http://a.test/ok");
    }

    @ProxyMatrix(cases = "matrix.yaml")
    void cases() {
      assertThat(get("http://b.test/name")).isEqualTo("first");
    }

    @ProxyMatrix(skip = "ntml")
    void misspelt() {}
  }

  @Test
  void eachNetworkOrCaseHasItsOwnResult() {
    Needs.sealed();
    Map<String, String> results = new TreeMap<>();
    for (Event event :
        EngineTestKit.engine("junit-jupiter")
            .selectors(DiscoverySelectors.selectClass(Suite.class))
            .execute()
            .allEvents()
            .finished()
            .list()) {
      TestExecutionResult result = event.getRequiredPayload(TestExecutionResult.class);
      String method =
          event
              .getTestDescriptor()
              .getUniqueId()
              .toString()
              .replaceAll(".*test-template:(\\w+).*", "$1");
      results.put(
          method + " " + event.getTestDescriptor().getDisplayName(),
          result.getStatus() + " " + result.getThrowable().map(Throwable::getMessage).orElse(""));
    }

    assertThat(results.get("variablesAlone plain")).startsWith("FAILED BYPASS");
    assertThat(results.get("variablesAlone upper-case")).startsWith("FAILED BYPASS");
    assertThat(results.get("properties plain")).startsWith("SUCCESSFUL");
    assertThat(results.get("properties socks5")).startsWith("FAILED LOCAL-DNS");
    assertThat(results.get("properties intercept")).startsWith("SUCCESSFUL");
    assertThat(results.get("properties ntlm")).startsWith("FAILED PROXY-AUTH");
    assertThat(results.get("properties imds-hop-limit")).startsWith("ABORTED");
    assertThat(results.get("noTls intercept")).startsWith("ABORTED").contains("no TLS");
    assertThat(results.get("cases first")).startsWith("SUCCESSFUL");
    assertThat(results.get("cases second")).startsWith("FAILED").contains("second");
    assertThat(results.get("misspelt misspelt()")).contains("did you mean 'ntlm'");
  }
}
