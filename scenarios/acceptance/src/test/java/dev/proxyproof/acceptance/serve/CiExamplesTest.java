package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.ManualPage;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the examples for CI and of the control API's manual. */
class CiExamplesTest {
  private static final Path EXAMPLES = Needs.root().resolve("examples/ci");

  @TempDir Path folder;

  @BeforeEach
  void checkOut() throws IOException {
    Files.copy(EXAMPLES.resolve("scenario.yaml"), folder.resolve("scenario.yaml"));
    Files.copy(
        Path.of(Command.jar()),
        Files.createDirectory(folder.resolve("tools")).resolve("proxyproof.jar"));
  }

  private static JsonNode example(String name) throws IOException {
    return new YAMLMapper().readTree(EXAMPLES.resolve(name).toFile());
  }

  private static Command job(Host host, String script) {
    String java =
        "java() { '" + Command.java() + "' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \"$@\"; }\n";
    return host.command("bash", "-eo", "pipefail", "-c", java + script);
  }

  @Test
  void actionlintAcceptsTheWorkflow() throws Exception {
    Command.Result lint =
        Command.of(Needs.tool("actionlint/bin/actionlint"), EXAMPLES.resolve("github-actions.yml"))
            .run();

    assertThat(lint).isEqualTo(new Command.Result(0, "", ""));
  }

  @Test
  void theWorkflowPutsItsVerdictOnTheJobPage() throws Exception {
    String steps =
        example("github-actions.yml").findValuesAsText("run").stream()
            .filter(step -> !step.contains("sudo"))
            .collect(Collectors.joining("\n"));
    try (Host runner = new Host(folder)) {
      Command.Result result = job(runner, steps).env("GITHUB_STEP_SUMMARY", "page.md").run();

      assertThat(result.exit()).as(result.err()).isZero();
    }
    assertThat(folder.resolve("page.md"))
        .content()
        .containsIgnoringCase("passed")
        .contains("downloads.example.com");
    assertThat(folder.resolve("proxyproof-out/junit.xml"))
        .content()
        .contains("/release.txt")
        .doesNotContain("<failure");
  }

  @Test
  void theActionFailsTheJobOnABypass() throws Exception {
    Files.createDirectory(folder.resolve("action"));
    Files.copy(
        Needs.root().resolve("proxyproof"),
        folder.resolve("action/proxyproof"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.move(folder.resolve("tools"), folder.resolve("action/lib"));
    Files.writeString(
        folder.resolve("a $(b).yaml"),
        "run: {command: [curl, --noproxy, '*', 'https://example.com/']}");
    List<String> steps =
        new YAMLMapper()
            .readTree(Needs.root().resolve("action.yml").toFile())
            .findValuesAsText("run");
    List<Integer> exits = new ArrayList<>();
    try (Host runner = new Host(folder)) {
      for (String step : steps.subList(1, steps.size())) {
        exits.add(
            job(runner, step)
                .env("GITHUB_ACTION_PATH", "action")
                .env("GITHUB_STEP_SUMMARY", "page.md")
                // A file in place of the cache saves making a class archive.
                .env("XDG_CACHE_HOME", "scenario.yaml")
                .env("PROXYPROOF_SCENARIO", "a $(b).yaml")
                .env("PROXYPROOF_MODE", "run")
                .env("PROXYPROOF_STRICT", "true")
                .env("PROXYPROOF_OUT", "out")
                .run()
                .exit());
      }
    }
    assertThat(exits).containsExactly(1, 0);
    assertThat(folder.resolve("page.md"))
        .content()
        .containsIgnoringCase("bypass")
        .contains("example.com");
  }

  @Test
  void theBenchJobJudgesItsOwnDeploymentAlone() throws Exception {
    Stream.of("curl", "jq").forEach(Needs::program);
    List<String> script = new ArrayList<>();
    example("gitlab-ci.yml")
        .at("/routes-on-the-bench/script")
        .forEach(line -> script.add(line.asText()));
    try (Host bench = new Host(folder)) {
      bench.sh(
          "echo 'allowBlindSpots: true' >> scenario.yaml; install /dev/null deploy-to-the-bench.sh");
      try (Served lab =
          new Served(
              bench, bench.proxyproof("serve", "scenario.yaml", "--client-files", "client"))) {
        Command job =
            job(bench, String.join("\n", script))
                .env("LAB_URL", Served.API)
                .env("PROXYPROOF_TOKEN", Served.TOKEN);

        bench.sh(
            "echo '. client/proxyproof.env; curl -fsS https://downloads.example.com/release.txt' > deploy-to-the-bench.sh");
        Command.Result fetching = job.run();
        assertThat(fetching.exit()).as(fetching.out() + fetching.err()).isZero();

        job(bench, Command.shellFunction() + ManualPage.named("guide/ci").block("sh job"))
            .env("LAB_URL", Served.API)
            .env("PROXYPROOF_TOKEN", Served.TOKEN)
            .output();

        bench.sh("echo true > deploy-to-the-bench.sh");
        Command.Result idle = job.run();
        assertThat(idle.exit()).isEqualTo(1);
        assertThat(idle.out()).contains("NOT-SEEN");

        followTheManual(bench, lab);
      }
    }
  }

  private void followTheManual(Host bench, Served lab) throws Exception {
    String example =
        Files.readString(Needs.root().resolve("docs/reference/control-api.md"))
            .replaceFirst("(?s).*?(lab\\(\\) .*?)```.*", "$1")
            .replace(
                "# ... run the test ...",
                "(. client/proxyproof.env; curl -fsS https://downloads.example.com/release.txt)");
    Files.writeString(folder.resolve("bootstrap.ign"), "{}");

    Command.Result result = job(bench, example).env("PROXYPROOF_TOKEN", Served.TOKEN).run();

    assertThat(result.out()).doesNotContain("\"error\"").endsWith("true\n");
    assertThat(lab.call("objects/infra/bootstrap.ign")).isEqualTo("{}");
  }
}
