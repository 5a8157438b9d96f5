package dev.proxyproof.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.internal.verdict.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutFolderTest {
  @TempDir Path out;

  private Path verdict(String folder, String caseName) throws IOException {
    Path made = Files.createDirectories(out.resolve(folder));
    Definition definition = Definition.of(caseName, Definition.empty().source());
    Script run = Script.started().proxied("http://a.test/").end();
    run.save(made.resolve("journal.jsonl"));
    new Outputs(made).finish("title", definition, "ca", run.verdict(""));
    return made;
  }

  private void clear(String... cases) {
    try (OutFolder folder = OutFolder.lock(out)) {
      folder.clear(List.of(cases));
    }
  }

  @Test
  void earlierCasesGoAndAllElseStays() throws IOException {
    verdict("removed", "removed");
    Files.writeString(verdict("annotated", "annotated").resolve("notes.txt"), "mine");
    Path another = verdict("another-run", "fixed");
    Path foreign = Files.createDirectory(out.resolve("unit-tests"));
    Files.writeString(foreign.resolve("junit.xml"), "<testsuite/>");
    Files.writeString(foreign.resolve("verdict.json"), "{\"case\": \"unit-tests\"}");
    Files.writeString(foreign.resolve("journal.jsonl"), "not ours");
    clear();
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder("annotated", "another-run", "unit-tests");
    assertThat(out.resolve("annotated").toFile().list()).containsExactly("notes.txt");
    assertThat(another.resolve("verdict.json")).exists();
    assertThat(foreign.toFile().list()).hasSize(3);
  }

  @Test
  void aCaseFolderInUseStopsTheClearingBeforeItBegins() throws IOException {
    Path first = verdict("a", "a");
    Files.writeString(out.resolve("report.html"), "old");
    try (OutFolder other = OutFolder.lock(out.resolve("b"))) {
      assertThatThrownBy(() -> clear("a", "b"))
          .isInstanceOf(CannotRun.class)
          .hasMessageContaining("is writing to " + other.path());
    }
    assertThat(first.resolve("verdict.json")).exists();
    assertThat(out.resolve("report.html")).hasContent("old");
  }

  @Test
  void aLabThatDidNotStartLeavesJournalsAndNoVerdict() throws IOException {
    verdict("", "fixed");
    Path ofCase = verdict("a", "a");
    OutFolder.withdrawVerdicts(out);
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("journal.jsonl", "ca.pem", "a");
    assertThat(ofCase.toFile().list()).containsExactlyInAnyOrder("journal.jsonl", "ca.pem");
  }

  @Test
  void aCaseThatDidNotRunFailsWhateverItReproduces() throws IOException {
    ScenarioFile file =
        new ScenarioFile(
            Documents.parse(
                "cases: {a: {reproduces: [journal-incomplete]}}",
                SourceLocation.named("scenario")));
    new CaseReports(out, "title", "", file.cases()).close();
    assertThat(out.resolve("a/summary.md"))
        .content()
        .startsWith("## FAILED")
        .contains("1 error", "did not run");
    assertThat(out.resolve("a/junit.xml")).content().contains("<failure");
  }
}
