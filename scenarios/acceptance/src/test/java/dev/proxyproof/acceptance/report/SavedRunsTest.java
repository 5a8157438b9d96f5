package dev.proxyproof.acceptance.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code --out} holds and {@code verify} makes of it never passes a run that did not. */
class SavedRunsTest {
  private static final String CASES =
      """
      web: {a.test: {/: {text: ""}}}
      run: {command: [curl, -s, "http://a.test/"]}
      cases:
        good:
        bad: {expect: [{host: a.test, route: none}]}
      """;

  @TempDir Path dir;

  @BeforeEach
  void writeScenario() throws IOException {
    Needs.sealed();
    Needs.program("curl");
    Files.writeString(dir.resolve("s.yaml"), CASES);
  }

  private Command command(String line) {
    return Command.proxyproof((Object[]) line.split(" ")).in(dir);
  }

  private void expect(int exit, String line, String words) throws Exception {
    Command.Result result = command(line).run();
    assertThat(result.out() + result.err()).as(line).contains(words).doesNotContain("\tat ");
    assertThat(result.exit()).as(line).isEqualTo(exit);
  }

  @Test
  void verifyJudgesByTheCaseThatRan() throws Exception {
    expect(1, "run s.yaml --out out", "cases failed: bad");
    expect(1, "verify s.yaml --journal out/bad", "UNEXPECTED-CONTACT");
    expect(
        0,
        "verify s.yaml --journal out/bad --case good",
        "recorded with case 'bad', but judged with case 'good'");
    expect(2, "verify s.yaml --journal out/good out/bad", "their rules differ");

    // As an earlier release wrote it.
    Path journal = dir.resolve("out/bad/journal.jsonl");
    Files.writeString(journal, Files.readString(journal).replace(",\"case\":\"bad\"", ""));
    expect(1, "verify s.yaml --journal out/bad/journal.jsonl --out out/bad", "UNEXPECTED-CONTACT");
    Files.delete(dir.resolve("out/bad/verdict.json"));
    expect(2, "verify s.yaml --journal out/bad", "PASSED with no case but FAILED with case 'bad'");
    expect(0, "verify s.yaml --journal out/bad --no-case", "PASSED");
  }

  @Test
  void strictFailsAPassThatLeavesSomethingOpen() throws Exception {
    Files.writeString(dir.resolve("s.yaml"), CASES.replace("a.test/\"", "a.test/missing\""));
    expect(0, "run s.yaml --case good --out out", "PASSED");
    expect(1, "verify s.yaml --journal out --strict", "FAILED");
    expect(1, "run s.yaml --case good --strict", "FAILED");
  }

  @Test
  void noOldPassOutlivesATypoOrARunOfOneCase() throws Exception {
    expect(1, "run s.yaml --out out", "PASSED");
    expect(0, "run s.yaml --case good --out out", "PASSED");
    assertThat(dir.resolve("out/good")).doesNotExist();
    expect(1, "run s.yaml --out out", "PASSED");
    Files.writeString(dir.resolve("out/good/notes.txt"), "mine");
    Files.writeString(dir.resolve("s.yaml"), CASES + "expct: []\n");
    expect(2, "run s.yaml --out out", "expct");
    assertThat(dir.resolve("out").toFile().list()).containsExactly("good");
    assertThat(dir.resolve("out/good").toFile().list()).containsExactly("notes.txt");
  }

  @ParameterizedTest
  @CsvSource({
    "run s.yaml --strct --out out, --strict",
    "run s.yaml --timeout soon --out=out, --timeout",
    "run s.yaml --out out --, no command follows",
    "matrix s.yaml --jobs many --out out, --jobs",
    "serve s.yaml --gatway --out out, --gateway",
    "verify s.yaml --jurnal out --out out, --journal",
    "verify s.yaml --journal out --strct --out out, did you mean '--strict'",
    "verify s.yaml --out out, give either"
  })
  void noOldPassOutlivesAMistakeInTheOptions(String line, String words) throws Exception {
    expect(0, "run s.yaml --case good --out out", "PASSED");
    expect(2, line, words);
    assertThat(dir.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("journal.jsonl", "ca.pem");
  }

  @Test
  void aMistypedVerifyFailsItsFolderUntilItIsCorrected() throws Exception {
    expect(0, "run s.yaml --case good --out ran", "PASSED");
    expect(0, "verify s.yaml --journal ran --out out", "PASSED");
    expect(2, "verify s.yaml --journal ran --strct --out out", "--strict");
    assertThat(dir.resolve("out/junit.xml")).content().contains("<failure", "did not run");
    assertThat(dir.resolve("out/journal.jsonl"))
        .hasSameTextualContentAs(dir.resolve("ran/journal.jsonl"));
    expect(0, "verify s.yaml --journal ran --out out", "PASSED");
  }

  @Test
  void aRunKeepsOthersOutAndItsUnfinishedCasesFailEvenIfItIsKilled() throws Exception {
    Files.writeString(
        dir.resolve("slow.yaml"),
        CASES.replace(
            "  bad:", "  slow: {run: {command: [sh, -c, 'echo up; exec sleep 600']}}\n  bad:"));
    Process first =
        command("run slow.yaml --out out")
            .env("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + dir)
            .builder()
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(first.inputReader(UTF_8).readLine()).isEqualTo("up");
      expect(3, "run s.yaml --out out", "another proxyproof is writing to out;");
      expect(3, "serve --proxy-port 0 --dns-port 0 --out out", "is writing to out;");
      expect(3, "probe --out out -- curl {url}", "is writing to out;");
      expect(3, "verify s.yaml --journal out/good --out out/good", "is writing to out/good;");
    } finally {
      first.destroyForcibly().waitFor();
    }
    Run run = new Run(0, "", "", dir.resolve("out"));
    assertThat(run.inCase("good").errors()).isEmpty();
    for (String name : List.of("slow", "bad")) {
      assertThat(run.inCase(name).errors()).containsExactly("journal-incomplete");
      assertThat(run.folder().resolve(name + "/junit.xml"))
          .content()
          .contains("<failure", "did not run");
    }
    assertThat(run.folder().resolve("report.html")).content().contains("did not run");
    expect(0, "run s.yaml --case good --out out", "PASSED");
  }

  @Test
  void aRunThatCannotGoOnShowsItsOtherCases() throws Exception {
    Files.writeString(
        dir.resolve("s.yaml"), CASES + "  last: {run: {command: [no-such-program]}}\n");
    expect(2, "run s.yaml --out out", "no-such-program");
    assertThat(dir.resolve("out/last/summary.md")).content().startsWith("## FAILED");
    assertThat(dir.resolve("out/report.html"))
        .content()
        .contains("\"word\":\"PASSED\"", "did not run");
  }

  @Test
  void sinceFollowsTheJournalAndNotTheClock() throws Exception {
    Files.writeString(dir.resolve("none.yaml"), "{}");
    Files.writeString(
        dir.resolve("lab.jsonl"),
        """
        {"v":1,"seq":1,"time":"2026-03-01T09:00:00.000Z","kind":"start","placement":"sandbox"}
        {"v":1,"seq":2,"time":"2026-03-01T09:10:00.000Z","kind":"checkpoint","name":"job"}
        {"v":1,"seq":3,"time":"2026-03-01T08:00:00.000Z","kind":"connection","route":"direct","host":"b.test","port":443,"outcome":"blocked"}
        {"v":1,"seq":4,"time":"2026-03-01T09:20:00.000Z","kind":"end"}
        """);
    expect(1, "verify none.yaml --journal lab.jsonl --since 2026-03-01T09:10:00Z", "BYPASS");
    expect(1, "verify none.yaml --journal lab.jsonl --since job", "BYPASS");
    expect(2, "verify none.yaml --journal lab.jsonl --since jbo", "the latest are 2 'job'");
  }

  @Test
  void aRunningLabIsJudgedByItsCaseThoughHalfSentRequestsWait() throws Exception {
    Files.writeString(dir.resolve("s.yaml"), CASES + "allowBlindSpots: true\n");
    Process lab =
        command("serve s.yaml --case bad --dns-port 0").builder().redirectErrorStream(true).start();
    List<Socket> waiting = new ArrayList<>();
    try {
      assertThat(lab.inputReader(UTF_8).lines().anyMatch("ready"::equals)).isTrue();
      Command.of("curl", "-sx", "127.0.0.1:3128", "http://a.test/").output();
      for (int i = 0; i < 100; i++) {
        waiting.add(new Socket(InetAddress.getLoopbackAddress(), 3129));
        String half =
            i % 2 == 0
                ? "GET /v1/ca HTTP/1.1\r\n"
                : "POST /v1/reset HTTP/1.1\r\nContent-Length: 9\r\n\r\n";
        waiting.get(i).getOutputStream().write(half.getBytes(UTF_8));
      }
      expect(1, "verify s.yaml --lab http://127.0.0.1:3129", "UNEXPECTED-CONTACT");
    } finally {
      for (Socket socket : waiting) {
        socket.close();
      }
      lab.destroy();
      lab.waitFor();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"run -- true", "probe -- curl {url}", "serve --gateway --dns-port 0"})
  void ctrlCDuringSetUpIsNoFaultOfTheMachine(String line) throws Exception {
    // As a terminal does, these signal the whole process group, which setsid makes the lab's own.
    Path bin = Files.createDirectory(dir.resolve("bin"));
    for (String tool : List.of("ip", "nft")) {
      assertThat(
              Files.writeString(bin.resolve(tool), "#!/bin/sh\nkill -INT 0\n")
                  .toFile()
                  .setExecutable(true))
          .isTrue();
    }
    Command.Result result =
        Command.of(
                Needs.program("setsid"),
                "--wait",
                "env",
                "--default-signal=INT",
                "PATH=" + bin + ":/usr/bin:/bin")
            .and(command(line).builder().command().toArray())
            .in(dir)
            .run();
    assertThat(result.err().strip()).isEqualTo("proxyproof: interrupted");
    assertThat(result.exit()).isEqualTo(130);
  }
}
