package dev.proxyproof.acceptance.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.ApiListing;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A program that was written against a release keeps working. */
class ReleasedInterfaceTest {
  @TempDir Path dir;

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void theApiIsKept(Release release) throws Exception {
    List<String> then = Facts.api(release.text("api.txt"));
    List<String> now = Facts.api(ApiListing.text());

    release.assertKept("the API", then, now);
    assertThat(now)
        .filteredOn(fact -> fact.matches("interface \\S+ has (?!default |static ).*"))
        .filteredOn(fact -> then.contains(fact.split(" has ")[0]))
        .as("methods that a user's implementation must have")
        .isSubsetOf(then);
  }

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void commandsAndFlagsAreKept(Release release) throws Exception {
    List<String> commands = Facts.commands(release.text("help/proxyproof.txt"));
    release.assertKept(
        "the commands", commands, Facts.commands(release.proxyproof("--help").output()));

    for (String command : commands) {
      release.assertKept(
          "the flags of " + command,
          Facts.flags(release.text("help/" + command + ".txt")),
          Facts.flags(release.proxyproof(command, "--help").output()));
    }
  }

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void scenarioKeysAreKept(Release release) throws Exception {
    release.assertKept(
        "the scenario keys",
        Facts.keys(release.text("schema.json")),
        Facts.keys(release.proxyproof("schema").output()));
  }

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void catalogNamesAreKept(Release release) throws Exception {
    release.assertKept(
        "the catalog",
        List.of(release.file("catalog").toFile().list()),
        release.proxyproof("list").output().lines().map(line -> line.split(" ")[0]).toList());
  }

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void controlRoutesAnswerAsTheyDid(Release release) throws Exception {
    try (StandingLab lab = new StandingLab(release, dir.resolve("state"))) {
      release.assertKept("the control API", release.rows("answers.txt"), lab.answers());
      assertThat(lab.stop()).as("the exit status of serve").isZero();
    }
  }

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void exitStatusesAreKept(Release release) throws Exception {
    Needs.sealed();
    List<String> then = release.rows("inputs/exits.txt");
    List<String> now = new ArrayList<>();
    for (String row : then) {
      String words = row.split(" ", 2)[1];
      now.add(release.proxyproof((Object[]) words.split(" ")).run().exit() + " " + words);
    }

    assertThat(now).containsExactlyElementsOf(then);
  }

  @ParameterizedTest
  @MethodSource(StoredRun.ALL)
  void aRunEndsAndWritesAsItDid(StoredRun run) throws Exception {
    Release release = run.release();
    Run then = new Run(0, "", "", run.folder());
    Run now = new Run(run.run(dir), "", "", dir);

    assertThat(run.folder().resolve("exit")).hasContent(String.valueOf(now.exit()));
    release.assertKept(
        "the files of run " + run.name(),
        Files.readAllLines(run.folder().resolve("files.txt")),
        List.of(dir.toFile().list()));
    release.assertKept(
        "the journal of run " + run.name(),
        // A corrected result: this run's fetch stage was given proxy variables, which an initramfs
        // lacks.
        Facts.journal(Files.readString(run.folder().resolve("journal.jsonl"))).stream()
            .filter(
                fact -> !(run.name().equals("config") && fact.startsWith("start.settings.env.")))
            .toList(),
        Facts.journal(Files.readString(dir.resolve("journal.jsonl"))));
    release.assertKept(
        "the verdict of run " + run.name(),
        Facts.fields("", then.verdict()),
        Facts.fields("", now.verdict()));
    assertThat(now.errors()).containsExactlyInAnyOrderElementsOf(then.errors());
  }

  @ParameterizedTest
  @MethodSource(Release.ALL)
  void aStandingLabWritesTheSameFields(Release release) throws Exception {
    Path state = dir.resolve("state");
    try (StandingLab lab = new StandingLab(release, state)) {
      lab.client("traffic");
      lab.call("POST", "/v1/reset", "");
    }

    release.assertKept(
        "the journal of serve",
        Facts.journal(Release.journal(release.file("state/journal/1"))),
        Facts.journal(Release.journal(state.resolve("journal/1"))));
  }
}
