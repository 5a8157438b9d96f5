package dev.proxyproof.acceptance.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders and repositories under {@code web}, fetched by real clients. */
class DeclaredContentTest {
  private static final Path SCRIPTS =
      Needs.root().resolve("scenarios/acceptance/src/test/resources");

  @TempDir Path dir;

  @Test
  void curlAptPipNpmMavenAndGitGetWhatTheyAskFor() throws Exception {
    List.of("curl", "apt-get", "pip3", "npm", "mvn", "git").forEach(Needs::program);
    Command.of("sh", SCRIPTS.resolve("verdict/packages.sh")).in(dir).output();
    Command.of("sh", SCRIPTS.resolve("web/mirrors.sh")).in(dir).output();

    Run run =
        Run.of(
            dir,
            """
            web:
              mirror.test:
                /pub/*: {dir: mirror}
                /job: {sequence: [{status: 503}, done]}
              apt.test: {/*: {dir: site/apt.test}}
              git.test:
                /team/lib.git/*: {git: work}
                /private.git/*:
                  git: site/git.test/lib.git
                  requireHeaders: {Authorization: Basic YWxpY2U6cHc=}
            run: {timeout: 5m}
            """,
            "--",
            "sh",
            SCRIPTS.resolve("web/clients.sh"),
            dir);

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
    List<String> cut = new ArrayList<>();
    for (JsonNode entry : run.journal()) {
      if (entry.path("ended").asText().equals("truncated")) {
        cut.add(entry.toString());
      }
    }
    assertThat(cut).as("only the fetch of a commit that does not exist").hasSize(1);
  }

  @Test
  void aMissingFolderOrAMissingGitStopsTheRunBeforeItBegins() throws Exception {
    Run run = Run.of(dir, "web: {a.test: {/*: {dir: gone}}}", "--", "touch", dir.resolve("ran"));
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("scenario.yaml:1", "there is no folder gone");

    Command.of(Needs.program("git"), "init", "-q", "--bare", "lib.git").in(dir).output();
    Files.writeString(dir.resolve("scenario.yaml"), "web: {a.test: {/*: {git: lib.git}}}");
    Command.Result result =
        Command.proxyproof("run", "scenario.yaml", "--", "/usr/bin/touch", dir.resolve("ran"))
            .env("PATH", dir.toString())
            .in(dir)
            .run();
    assertThat(result.exit()).as(result.err()).isEqualTo(3);
    assertThat(result.err()).contains("needs the program 'git'").doesNotContain("\tat ");
    assertThat(dir.resolve("ran")).doesNotExist();
  }
}
