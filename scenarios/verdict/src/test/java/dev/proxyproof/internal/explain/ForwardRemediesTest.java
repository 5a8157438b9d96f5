package dev.proxyproof.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Script;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import org.junit.jupiter.api.Test;

class ForwardRemediesTest {
  private static final String DIRECT = "expect: [{host: db.test, route: direct}]";

  private static AttemptDraft dial(Outcome outcome) {
    return Script.connection(Route.DIRECT, "db.test", outcome).service("web");
  }

  private static String remedy(Script run, String scenario) {
    return String.join(
        "\n", run.verdict(scenario).findings().stream().map(Finding::remedy).toList());
  }

  @Test
  void aTcpForwardSatisfiesARuleOnceItsServerHasSpoken() {
    Script run = Script.started().open(dial(Outcome.FORWARDED));
    assertThat(remedy(run, DIRECT)).contains("the far end of the connection sent nothing");

    run.reply(run.journal.lastSeq());
    assertThat(run.errors(DIRECT)).isEmpty();
    assertThat(run.errors(DIRECT.replace("direct", "proxy"))).isNotEmpty();
    assertThat(remedy(run, DIRECT.replace("}", ", path: /a}")))
        .contains("a tcp:// forward hides its requests")
        .doesNotContain("proxy.intercept");
  }

  @Test
  void aForwardThatIsDownGetsNoAdviceOnOtherKeys() {
    assertThat(remedy(Script.started().add(dial(Outcome.UNREACHABLE)), DIRECT))
        .contains("start that server first")
        .doesNotContain("proxy.");
  }

  @Test
  void anAwsServiceThatIsNotSimulatedNeedsAMockAndNotAPage() {
    AttemptDraft call =
        Script.get(Route.PROXY, "https://sqs.us-east-1.amazonaws.com/", 404).service("stand-in");

    assertThat(remedy(Script.started().add(call.userAgent("Botocore/1.34")), ""))
        .contains("{\"*.amazonaws.com\": {forward:")
        .doesNotContain("hello");
  }

  @Test
  void aForwarded404IsNotAMissingPage() {
    AttemptDraft missing =
        Script.get(Route.DIRECT, "https://db.test/a", 404)
            .outcome(Outcome.FORWARDED)
            .service("web");

    assertThat(remedy(Script.started().add(missing), DIRECT))
        .contains("the server behind this host's forward answered 404")
        .doesNotContain("add the page");
  }
}
