package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
  /** What is typed before the tab key, and the line that bash makes of it. */
  private static final Map<String, String> LINES =
      Map.of(
          "pro", "probe",
          "run ignition-s", "run ignition-s3-proxy",
          "list bundled", "list bundled-roots",
          "run my-sc", "run my-scenario.yaml",
          "run my-scenario.yaml --ti", "run my-scenario.yaml --timeout",
          "run -- ./my-sc", "run -- ./my-scenario.yaml",
          "verify my-scenario.yaml --journal my-j",
              "verify my-scenario.yaml --journal my-journal.jsonl",
          "learn --format sq", "learn --format squid",
          "check my-sc", "check my-scenario.yaml");

  @Test
  void anInteractiveBashCompletesCommandsOptionsEntriesAndFiles(@TempDir Path dir)
      throws Exception {
    Files.writeString(dir.resolve("completion"), Command.proxyproof("completion").run().out());
    Files.createFile(dir.resolve("my-scenario.yaml"));
    Files.createFile(dir.resolve("my-journal.jsonl"));
    List<String> typed = List.copyOf(LINES.keySet());
    Files.writeString(
        dir.resolve("keys"),
        "source ./completion; proxyproof() { echo \"$*\" >> ran; }\n"
            + typed.stream()
                .map(line -> "proxyproof " + line + "\t\n")
                .collect(Collectors.joining()));

    Command.Result result =
        Command.of("sh", "-c", "exec \"$0\" --norc -i < keys", Needs.program("bash"))
            .env("HOME", dir.toString())
            .env("TERM", "dumb")
            .in(dir)
            .run();

    assertThat(Files.readAllLines(dir.resolve("ran")))
        .as(result.err())
        .isEqualTo(typed.stream().map(LINES::get).toList());
  }
}
