package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Scenarios that stage faults with this machine's real clients, and the remedies that they get. */
final class Staged {
  private static final Path FILES =
      Needs.root().resolve("scenarios/acceptance/src/test/resources/explain");

  /** Makes one fetch with a real tool. */
  static final String FETCH_WITH = FILES.resolve("fetch-with").toString();

  private Staged() {}

  static String scenario(String name) throws IOException {
    return Files.readString(FILES.resolve(name))
        .replace("@FETCH@", FETCH_WITH)
        .replace("@PYTHON@", Needs.program("python3"))
        .replace("@JAVA@", Command.java())
        .replace("@CLASSES@", System.getProperty("java.class.path"));
  }

  static String remedy(Run failed, String code) throws IOException {
    for (JsonNode finding : failed.verdict().path("findings")) {
      if (finding.path("code").asText().equals(code)) {
        return finding.path("remedy").asText();
      }
    }
    throw new AssertionError("no " + code + " in " + failed.verdict());
  }

  /**
   * The case with the remedy applied passes, still makes its attempts, and has lost the finding.
   */
  static void assertFixed(Run fixed, String code) throws IOException {
    assertThat(fixed.errors()).isEmpty();
    assertThat(fixed.attempts()).isNotEmpty();
    List<String> codes = fixed.verdict().path("findings").findValuesAsText("code");
    assertThat(codes).doesNotContain(code, "untrusted-ca", "proxy-denied");
  }
}
