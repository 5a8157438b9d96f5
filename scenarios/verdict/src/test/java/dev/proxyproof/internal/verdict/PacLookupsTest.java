package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.DIRECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class PacLookupsTest {
  private static final String FILE = "http://wpad/wpad.dat";

  private static Script after(AttemptDraft attempt) {
    return started().add(attempt.service(Attempt.PAC_SERVICE)).proxied("https://a.test/");
  }

  private static AttemptDraft connection(Outcome outcome) {
    return Script.connection(DIRECT, "wpad:80", outcome);
  }

  @Test
  void aReadOfTheFileOrASpareConnectionIsNoBypassAndSatisfiesNoRule() {
    Script read = after(get(DIRECT, FILE, 200));

    assertThat(read.errors("strict: true")).isEmpty();
    assertThat(read.errors("expect: [{host: a.test, route: proxy}, {host: '*', route: none}]"))
        .isEmpty();
    assertThat(read.verdict("expect: [{host: wpad, route: direct}]").errors()).isNotEmpty();
    assertThat(after(connection(Outcome.ABORTED).cause(Cause.SILENT)).errors("strict: true"))
        .isEmpty();
  }

  @Test
  void allElseThatIsSentThereIsJudged() {
    for (AttemptDraft other :
        List.of(
            get(DIRECT, FILE, 404).method("POST"),
            get(DIRECT, "http://wpad/x", 404),
            connection(Outcome.MALFORMED))) {
      assertThat(after(other).errors("{}")).containsExactly("bypass wpad");
    }
  }

  @Test
  void aReadCanLeakCredentialsAndBreakARuleThatNamesItsHost() {
    AttemptDraft leak = get(DIRECT, FILE, 200).detail(Detail.CREDENTIAL_LEAK, "true");

    assertThat(after(leak).errors("{}")).containsExactly("credential-leak wpad");
    assertThat(after(get(DIRECT, FILE, 200)).errors("expect: [{host: wpad, route: none}]"))
        .containsExactly("unexpected-contact wpad");
  }
}
