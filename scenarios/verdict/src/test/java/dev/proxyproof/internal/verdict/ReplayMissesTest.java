package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Cause;
import org.junit.jupiter.api.Test;

class ReplayMissesTest {
  private static Script missed(int paths) {
    Script run = started();
    for (int i = 0; i < paths; i++) {
      run.add(get(PROXY, "https://a.test/" + i, 404).cause(Cause.NOT_RECORDED));
    }
    return run;
  }

  @Test
  void aMissIsOneNoteEvenWhereARuleAsksForA404() {
    assertThat(missed(1).errors("strict: true")).containsExactly("replay-miss a.test");
    assertThat(
            missed(1).errors("{strict: true, expect: [{host: a.test, route: proxy, status: 404}]}"))
        .containsExactly("replay-miss a.test");
  }

  @Test
  void aBaselineExcusesItsHostAndNotWhatIsBeyondTheLimit() {
    String baseline = "{strict: true, known: [{code: replay-miss, host: a.test}]}";

    assertThat(missed(100).errors(baseline)).isEmpty();
    assertThat(missed(101).errors(baseline)).hasSize(1);
  }
}
