package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
