package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.Lab;
import dev.proxyproof.RunResult;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A child process and the JVM, in one journal. */
@ProxyLab(yaml = "web: {example.com: {/*: {text: hello}}}")
class LabRunTest {
  @BeforeAll
  static void needs() {
    Needs.sealed();
    Needs.program("curl");
  }

  @Test
  void aChildsFetchesJoinTheJournal(Lab lab) throws IOException {
    RunResult result =
        lab.run("sh", "-c", "curl -fsS https://example.com/child; echo oops >&2; exit 3");
    Web.get("https://example.com/jvm");

    assertThat(List.of(result.exitStatus(), result.out(), result.err()))
        .containsExactly(3, "hello", "oops\n");
    assertThat(lab)
        .fetched("example.com")
        .withPath("/child")
        .viaProxy()
        .before(assertThat(lab).fetched("example.com").withPath("/jvm").viaProxy());
  }

  @Test
  @ProxyLab(yaml = "run: {noProxy: [example.com]}", reproduces = "bypass")
  void aChildsBypassIsExplainedByItsVariables(Lab lab) {
    RunResult result = lab.run("curl", "-fsS", "https://example.com/");

    assertThat(result.exitStatus()).isNotZero();
    assertThat(Failures.of(assertThat(lab)::hasNoBypass))
        .startsWith("BYPASS  example.com:443 ")
        .contains("makes curl exempt example.com; remove it from no_proxy");
  }

  @Test
  @ProxyLab(yaml = "run: {timeout: 100ms}")
  void aChildThatHangsOrIsMissingFailsTheTest(Lab lab) {
    assertThat(Failures.of(() -> lab.run("sleep", "600")))
        .startsWith("WORKLOAD-FAILED  sleep was still running at its time limit");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lab.run("no-such-program"))
        .withMessageContaining("no-such-program");
    assertThatIllegalArgumentException().isThrownBy(lab::run);

    assertThat(lab).neverContacted("*");
  }

  @Test
  @ProxyLab(yaml = "run: {proxyEnv: variables, trust: system}", reproduces = "bypass")
  void aSitesVariablesServeCurlAndNotTheJdksClient(Lab lab) {
    assertThat(System.getProperty("https.proxyHost")).isNull();
    assertThat(System.getProperty("javax.net.ssl.trustStore")).isNull();
    assertThatThrownBy(() -> Web.get("https://example.com/jvm")).isInstanceOf(IOException.class);
    assertThat(Failures.of(assertThat(lab)::hasNoBypass))
        .contains("had the proxy only in HTTPS_PROXY");
    assertThat(lab.recording().journal())
        .contains("\"proxyEnv\":\"variables\"", "\"trust\":\"system\"");

    assertThat(lab.run("curl", "-fsS", "https://example.com/child").out()).isEqualTo("hello");
  }
}
