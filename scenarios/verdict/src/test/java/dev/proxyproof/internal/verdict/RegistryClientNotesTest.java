package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.connection;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import org.junit.jupiter.api.Test;

/** What a healthy pull does, and what must not be mistaken for it. */
class RegistryClientNotesTest {
  private static final String GO = "Go-http-client/1.1";
  private static final String STRICT = "strict: true";

  private static Script pulled() {
    return started().add(get(PROXY, "https://a.test/v2/x/manifests/1", 200));
  }

  private static AttemptDraft leftHandshake(String agent) {
    return connection(PROXY, "a.test", Outcome.TLS_FAILED)
        .cause(Cause.UNTRUSTED_CA)
        .userAgent(agent);
  }

  @Test
  void theFirstChallengeIsOpenOnlyWhereNothingWasPulled() {
    assertThat(pulled().add(get(PROXY, "https://a.test/v2/", 401)).errors(STRICT)).isEmpty();
    assertThat(started().add(get(PROXY, "https://a.test/v2/", 401)).errors(STRICT))
        .containsExactly("fetch-failed a.test");
    assertThat(pulled().add(get(PROXY, "https://a.test/v2/y/manifests/1", 401)).errors(STRICT))
        .containsExactly("fetch-failed a.test");
  }

  @Test
  void onlyGoLeavingWithoutAnAlertBesideASuccessIsASpareHandshake() {
    assertThat(pulled().add(leftHandshake(GO)).errors(STRICT)).isEmpty();
    assertThat(started().add(leftHandshake(GO)).errors(STRICT))
        .containsExactly("fetch-failed a.test");
    assertThat(
            pulled().add(leftHandshake(GO).detail(Detail.ALERT, "bad_certificate")).errors(STRICT))
        .containsExactly("untrusted-ca a.test");
    assertThat(pulled().add(leftHandshake("node")).errors(STRICT))
        .containsExactly("untrusted-ca a.test");
  }
}
