package dev.proxyproof.acceptance.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a run ends, no process stays behind and the journal is whole. */
class EndingTest {
  /** A child that has left its session and ignores polite signals. */
  private static final String STUBBORN =
      "curl -s https://example.com/ >/dev/null; setsid sh -c 'trap \"\" TERM INT; echo up; sleep 600' & sleep 600";

  @TempDir Path dir;

  @Test
  void ctrlCEndsEveryProcessAndTheJournal() throws Exception {
    // A terminal sends Ctrl-C to all of its foreground, the lab's helpers included.
    Needs.sealed();
    Files.writeString(dir.resolve("work.sh"), STUBBORN);
    String line =
        "exec \"$JAVA\" -XX:TieredStopAtLevel=1 -jar \"$JAR\" run --out out -- sh -c 'read -r word </dev/tty; test -t 1 && echo \"got $word\"; sh work.sh'";
    Process terminal =
        Command.of(
                "env", "--default-signal=INT", Needs.program("script"), "-qec", line, "/dev/null")
            .env("SHELL", "/bin/sh")
            .env("JAVA", Command.java())
            .env("JAR", Command.jar())
            .in(dir)
            .builder()
            .start();
    try {
      type(terminal, "hello\n");
      assertThat(readUntilUp(terminal)).contains("got hello");
      List<ProcessHandle> all = terminal.descendants().toList();
      type(terminal, "\003");

      assertThat(terminal.waitFor()).isEqualTo(130);
      assertThat(all).hasSizeGreaterThan(5).noneMatch(ProcessHandle::isAlive);
      Run run = new Run(130, "", "", dir.resolve("out"));
      assertThat(end(run).path("stop").asText()).isEqualTo("interrupted");
      assertThat(run.errors()).containsExactly("workload-failed");
    } finally {
      kill(terminal);
    }
  }

  @Test
  void sigtermToTheLabAloneDoesTheSame() throws Exception {
    Process lab =
        Machine.command(Machine.notRoot(), dir, "--", "sh", "-c", STUBBORN).builder().start();
    try {
      readUntilUp(lab);
      List<ProcessHandle> all = lab.descendants().toList();
      lab.toHandle().destroy();

      assertThat(lab.waitFor()).isEqualTo(143);
      assertThat(all).hasSizeGreaterThan(5).noneMatch(ProcessHandle::isAlive);
      assertThat(end(new Run(143, "", "", dir.resolve("out"))).path("stop").asText())
          .isEqualTo("interrupted");
    } finally {
      kill(lab);
    }
  }

  @Test
  void killingTheLabTakesTheWorkloadWithIt() throws Exception {
    Process lab =
        Machine.command(Machine.notRoot(), dir, "--", "sh", "-c", STUBBORN)
            .env("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + dir)
            .builder()
            .start();
    try {
      readUntilUp(lab);
      List<ProcessHandle> all = lab.descendants().toList();
      lab.destroyForcibly();

      assertThat(all).hasSizeGreaterThan(5);
      for (ProcessHandle each : all) {
        while (runs(each)) {
          Thread.onSpinWait();
        }
      }
    } finally {
      kill(lab);
    }
  }

  @Test
  void timeOutsExpectationsAndExitStatusesEndARun() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            web: {a.test: {/: {text: ""}}}
            expect: [{host: a.test, route: proxy}]
            cases:
              timeout:
                run:
                  command: [sh, -c, 'setsid sh -c "trap \\"\\" TERM; sleep 6017" & sleep 6017']
                  timeout: 300ms
                  exit: any
                expect: [{host: "*", route: none}]
              until:
                run: {command: [sh, -c, 'curl -s http://a.test/; sleep 6017'], until: expectations}
              daemon:
                run: {command: [sh, -c, 'sleep 6017 & curl -s http://a.test/; exit 7'], linger: 100ms, exit: 7}
              group:
                run: {command: [sh, -c, 'curl -s http://a.test/; kill 0'], exit: 143}
            """);

    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.err())
        .contains("1 of 4 cases failed: timeout", "raise run.linger")
        .doesNotContain("Terminated", "Killed");
    assertThat(run.inCase("timeout").errors()).containsExactly("workload-failed");
    assertThat(end(run.inCase("timeout")).path("stop").asText()).isEqualTo("timeout");
    assertThat(end(run.inCase("until")).path("stop").asText()).isEqualTo("expectations");
    assertThat(ProcessHandle.allProcesses())
        .noneMatch(each -> each.info().commandLine().orElse("").endsWith("sleep 6017"));
  }

  private static JsonNode end(Run run) throws IOException {
    List<JsonNode> journal = run.journal();
    JsonNode last = journal.get(journal.size() - 1);
    assertThat(last.path("kind").asText()).isEqualTo("end");
    assertThat(last.path("seq").asInt()).isEqualTo(journal.size());
    return last;
  }

  private static List<String> readUntilUp(Process process) {
    return process.inputReader(UTF_8).lines().takeWhile(line -> !line.equals("up")).toList();
  }

  private static void type(Process terminal, String keys) throws IOException {
    terminal.getOutputStream().write(keys.getBytes(UTF_8));
    terminal.getOutputStream().flush();
  }

  /** An orphan stays a zombie where nobody reaps it, as in many containers. */
  private static boolean runs(ProcessHandle process) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException(process.info() + " still runs");
    }
    return process.isAlive() && process.info().command().isPresent();
  }

  private static void kill(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
