package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.journal.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void aRealHostThatAnswersBesideARecordingIsAMiss(@TempDir Path dir) throws IOException {
    Files.writeString(
        dir.resolve("recording.json"), "{\"v\": 1, \"complete\": true, \"exchanges\": []}");
    String live = "strict: true, proxy: {upstream: ['*']}";
    Script run =
        started()
            .add(get(PROXY, "http://new.test/", 200).outcome(Outcome.FORWARDED))
            .add(get(PROXY, "http://own.test/", 200).outcome(Outcome.FORWARDED).service("web"))
            .open(Script.connect("tls.test", Outcome.FORWARDED, 200));
    run.reply(run.journal.lastSeq());

    assertThat(run.errors("{" + live + "}")).isEmpty();
    assertThat(run.errors("{%s, replay: '%s'}".formatted(live, dir)))
        .containsExactly("replay-miss new.test", "replay-miss tls.test");
  }
}
