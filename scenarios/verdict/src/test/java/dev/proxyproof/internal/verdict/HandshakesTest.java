package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each step is what became of a request's NTLM login, and its connection. */
class HandshakesTest {
  private static final String STRICT = "{strict: true, expect: [{host: a.test, route: proxy}]}";

  private static AttemptDraft step(String step) {
    String auth = step.substring(0, step.indexOf('@'));
    AttemptDraft draft =
        get(PROXY, "http://a.test/ok", auth.equals("ok") ? 200 : 407)
            .userAgent("Java/17")
            .connectionId(step.substring(auth.length()))
            .detail(Detail.AUTH, auth)
            .detail(Detail.AUTH_SCHEME, auth.equals("absent") ? null : "ntlm");
    return auth.equals("ok")
        ? draft
        : draft.outcome(Outcome.AUTH_REQUIRED).detail(Detail.AUTH_OFFERED, "ntlm,digest-md5");
  }

  private static Script run(String steps) {
    Script run = started();
    for (String step : steps.split(" ", -1)) {
      run.add(step(step));
    }
    return run;
  }

  @ParameterizedTest
  @CsvSource({"begun@1 ok@1", "absent@1 begun@1 ok@1", "absent@1 begun@2 ok@2", "stale@1 ok@2"})
  void aWholeHandshakeIsOneAttempt(String steps) {
    Verdict verdict = run(steps).verdict(STRICT);
    assertThat(verdict.findings()).isEmpty();
    assertThat(verdict.summary()).startsWith("1 through the proxy, 0 direct");
    assertThat(verdict.failed()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "begun@1 ok@1 absent@2 begun@2, never answered the challenge",
    "begun@1 begun@2 ok@2, never answered the challenge",
    "begun@1 ok@1 absent@2 ok@1, no credentials",
    "begun@1 ok@1 begun@2 other-connection@3, keep that alive",
    "begun@1 wrong@1 begun@2 ok@2, credentials that were wrong",
    "begun@1 ntlm-v1@1 begun@2 ok@2, make it use NTLMv2",
    "begun@1 wrong-domain@1 begun@2 ok@2, proxy.auth.domain"
  })
  void anotherLoginDoesNotHideOneThatFailed(String steps, String remedy) {
    assertThat(run(steps).errors(STRICT)).containsExactly("proxy-auth a.test");
    assertThat(run(steps).verdict(STRICT).findings().get(0).remedy())
        .contains("the proxy offered NTLM, Digest (MD5), and the client sent", remedy);
  }

  @ParameterizedTest
  @CsvSource({"Java/17.0.15, false", "Java/25.0.1, true"})
  void aRecentJdkIsToldToAllowMd5(String agent, boolean told) {
    Verdict verdict = started().add(step("absent@1").userAgent(agent)).verdict(STRICT);
    assertThat(verdict.findings().get(0).remedy().contains("reEnabledAlgorithms")).isEqualTo(told);
  }

  @Test
  void aLegForAnotherHostIsStillJudged() {
    Script run =
        started()
            .add(
                get(PROXY, "http://b.test/ok", 407)
                    .outcome(Outcome.AUTH_REQUIRED)
                    .connectionId("@1")
                    .detail(Detail.AUTH, "begun")
                    .detail(Detail.AUTH_OFFERED, "ntlm"))
            .add(step("ok@1"));
    assertThat(run.errors("expect: [{host: b.test, route: none}, {host: a.test, route: proxy}]"))
        .singleElement()
        .asString()
        .endsWith("b.test");
  }
}
