package dev.proxyproof.internal.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.learn.HostSurvey;
import dev.proxyproof.internal.learn.ListFormat;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.testing.ManualPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds verdict.md, journal.md and learn.md to the code. */
class VerdictPagesTest {
  @TempDir Path dir;

  @Test
  void everyFindingFieldAndWordIsDescribed() throws IOException {
    assertThat(page("verdict")).contains(quoted(EnumNames.all(FindingCode.class).stream()));
    assertThat(page("journal"))
        .contains(quoted(Stream.of(Detail.values()).map(Detail::field)))
        .contains(
            quoted(
                Stream.of(Outcome.class, Cause.class, Entry.Ending.class, Entry.Stop.class)
                    .flatMap(type -> EnumNames.all(type).stream())));
  }

  @Test
  void theExampleJournalGivesTheExampleVerdict() throws IOException {
    assertThat(Script.scenario(example("verdict", "yaml")).expect()).hasSize(4);
    Path journal = Files.writeString(dir.resolve("journal"), example("journal", "jsonl"));
    Evaluator evaluator =
        new Evaluator(Script.scenario("expect: [{host: example.com, route: proxy}]"));
    JournalFiles.evaluate(List.of(journal), evaluator);
    assertThat(Json.write(evaluator.verdict().json()))
        .isEqualTo(
            Json.write(Json.parse(example("verdict", "json"), SourceLocation.named("page"))));
  }

  @Test
  void learnWritesTheExampleLists() throws IOException {
    Script run =
        Script.started()
            .direct("http://169.254.169.254/latest")
            .proxied("https://example.com/")
            .open(Script.blocked("telemetry.example.com"));
    HostSurvey survey = HostSurvey.of(List.of(run.end().save(dir.resolve("journal"))));
    assertThat(ListFormat.SCENARIO.write(survey)).isEqualTo(example("learn", "yaml"));
    assertThat(ListFormat.SQUID.write(survey)).endsWith(example("learn", "squid"));
    assertThat(ListFormat.CSV.write(survey)).isEqualToNormalizingNewlines(example("learn", "csv"));
  }

  private static List<String> quoted(Stream<String> words) {
    return words.map(word -> "`" + word + "`").toList();
  }

  private static String page(String name) throws IOException {
    return ManualPage.named("reference/" + name).text();
  }

  private static String example(String name, String language) throws IOException {
    return ManualPage.named("reference/" + name).block(language);
  }
}
