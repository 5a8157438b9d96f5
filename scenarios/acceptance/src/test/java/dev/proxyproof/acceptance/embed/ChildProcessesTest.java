package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.utility.CommandLine;

/** Programs that the code under test starts by itself. */
class ChildProcessesTest {
  private static final String SITE = "web: {example.com: {/*: {text: hello}}}";

  @BeforeAll
  static void needs() {
    Needs.sealed();
    Needs.program("curl");
  }

  /** Its output and its exit status. */
  private static String start(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    return new String(process.getInputStream().readAllBytes(), UTF_8) + " " + process.waitFor();
  }

  private static ProcessBuilder curl() {
    return new ProcessBuilder("curl", "-fs", "-u", "me:secret", "https://example.com/child");
  }

  @ProxyLab(yaml = SITE)
  static class Outside {
    @Test
    void lenient(Lab lab) throws Exception {
      start(curl());
      Web.get("https://example.com/");
      assertThat(lab.verdict().findings()).anyMatch(it -> it.code().equals("child-process"));
    }

    @Test
    @ProxyLab(strict = true)
    void strict(Lab lab) throws Exception {
      start(curl());
      Web.get("https://example.com/");
      assertThat(lab).hasNoBypass();
    }

    @Test
    @ProxyLab(strict = true)
    void tools(Lab lab) {
      assertThat(CommandLine.runShellCommand("echo", "started")).isEqualTo("started");
      lab.run("curl", "https://example.com/");
    }
  }

  @Test
  void aChildOutsideTheLabFailsAStrictTest() {
    Map<String, String> failures = Suites.failures(3, Outside.class);

    assertThat(failures).containsOnlyKeys("strict");
    assertThat(failures.get("strict"))
        .startsWith("CHILD-PROCESS  curl was started outside the lab")
        .contains("ChildProcessesTest.start(ChildProcessesTest.java:")
        .doesNotContain("secret");
  }

  @ProxyLab(yaml = SITE, strict = true)
  static class Inside {
    @BeforeAll
    static void sandbox(Lab lab) {
      lab.update(s -> s.sandboxChildren());
    }

    @Test
    void inherits(Lab lab) throws Exception {
      assertThat(start(curl())).isEqualTo("hello 0");
      assertThat(lab).fetched("example.com").withPath("/child").viaProxy();
    }

    @Test
    void isAnOrdinaryProcess(Lab lab, @TempDir Path dir) throws Exception {
      String script = "curl -fs -x \"$0\" https://example.com/; echo \" $$ $(pwd)\"; exit 3";
      Process process =
          new ProcessBuilder("sh", "-c", script, lab.proxyUri().toString())
              .directory(dir.toFile())
              .start();

      assertThat(process.getInputStream())
          .hasContent("hello " + process.pid() + " " + dir.toRealPath());
      assertThat(process.waitFor()).isEqualTo(3);
      assertThatThrownBy(new ProcessBuilder("no-such-program")::start)
          .isInstanceOf(IOException.class);
    }

    @Test
    void theJvmBypasses() throws Exception {
      start(curl());
      Web.sneak("https://other.test/");
    }

    @Test
    void losesItsVariables() throws Exception {
      ProcessBuilder builder = curl();
      builder.environment().clear();
      start(builder);
    }
  }

  @Test
  void aChildInTheSandboxIsJudged() {
    Map<String, String> failures = Suites.failures(4, Inside.class);

    assertThat(failures).containsOnlyKeys("losesItsVariables", "theJvmBypasses");
    assertThat(failures.get("theJvmBypasses"))
        .contains("Web.read(Web.java:")
        .doesNotContain("curl");
    assertThat(failures.get("losesItsVariables"))
        .startsWith("BYPASS  example.com:443")
        .contains("curl, started at ", "every proxy variable was removed");
  }
}
