package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run that cannot start says why, runs nothing and leaves no verdict, not even an old one. */
class RefusalTest {
  @TempDir Path dir;

  @BeforeEach
  void leaveAnEarlierPass() throws IOException {
    Path out = Files.createDirectory(dir.resolve("out"));
    Files.writeString(out.resolve("verdict.json"), "{\"passed\":true}");
  }

  @Test
  void namespacesAreRefused() throws Exception {
    for (String kind : List.of("user", "net", "pid")) {
      forbid(kind);
    }
  }

  private void forbid(String kind) throws Exception {
    // Without its capabilities, even root needs a user namespace.
    String forbid =
        "echo 0 >/proc/sys/user/max_%s_namespaces && exec setpriv --bounding-set=-sys_admin \"$@\"";
    List<String> machine =
        List.of("unshare", "--user", "--map-root-user", "sh", "-c", forbid.formatted(kind), "sh");

    Run run = Machine.run(machine, dir, "--", "touch", "ran");

    refused(run, 3, "sudo sysctl -w user.max_" + kind + "_namespaces=");
  }

  @Test
  void aToolOfTheSandboxIsMissing() throws Exception {
    Run run = Machine.run(Machine.without("ip"), dir, "--", "touch", "ran");

    refused(run, 3, "'ip' is missing; install it, as with: sudo apt install iproute2");
  }

  @Test
  void theCommandIsMissing() throws Exception {
    Run run = Machine.run(List.of(), dir, "--", "no-such-agent");

    refused(run, 2, "the command 'no-such-agent' was not found on the PATH");
  }

  @Test
  void aScriptsInterpreterIsMissing() throws Exception {
    Map<String, String> problems =
        Map.of("#! /bin/no-such-shell -e\n", "needs '/bin/no-such-shell'", "#!/bin/sh\r\n", "CRLF");
    for (Map.Entry<String, String> each : problems.entrySet()) {
      Path script = Files.writeString(dir.resolve("work"), each.getKey() + "touch ran");
      Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));

      refused(Machine.run(List.of(), dir, "--", "./work"), 2, each.getValue());
    }
  }

  @Test
  void theDashesBeforeTheCommandAreMissing() throws Exception {
    Run run = Machine.run(List.of(), dir, "curl", "-s", "https://example.com/");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err())
        .contains("'-s' was not expected; a program and its arguments go after '--'");
  }

  @Test
  void theScenarioIsWrong() throws Exception {
    Files.writeString(dir.resolve("s.yaml"), "version: 1\nnetwork:\n  direkt: open\n");

    Run run = Machine.run(List.of(), dir, "s.yaml", "--", "touch", "ran");

    refused(run, 2, "s.yaml:3: unknown key 'direkt'", "did you mean 'direct'?");
  }

  private void refused(Run run, int exit, String... words) {
    assertThat(run.exit()).as(run.err()).isEqualTo(exit);
    assertThat(run.err()).contains(words).doesNotContain("\tat ", "Exception");
    assertThat(dir.resolve("ran")).doesNotExist();
    assertThat(dir.resolve("out/verdict.json")).doesNotExist();
  }
}
