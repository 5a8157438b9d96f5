package dev.proxyproof.acceptance.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChosenCasesTest {
  @Test
  void aQuietRunOfSomeCasesPrintsTheirFindingsAndEndsWithATable(@TempDir Path dir)
      throws Exception {
    String scenario =
        """
        web: {shop.test: {/: hello}}
        run: {exit: any}
        cases:
          good: {run: {command: [curl, -s, "http://shop.test/"]}}
          skipped: {run: {command: [curl, -s, "http://shop.test/"]}}
          around: {run: {command: [curl, -s, --noproxy, "*", "http://shop.test/"]}}
        """;
    Run run = Run.of(dir, scenario, "--quiet", "--case=around", "--case=good", "--case=around");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err())
        .contains("BYPASS  shop.test:80")
        .doesNotContain("GET http://shop.test/", "<- bypass", "skipped")
        .endsWith(
            """
            CASE    RESULT  FINDINGS
            around  FAILED  BYPASS shop.test
            good    PASSED

            1 of 2 cases failed: around
                    --diagnose runs the program again with other settings, and reports a fix that works
            """);
    assertThat(run.inCase("around").errors()).containsExactly("bypass shop.test");
    assertThat(run.inCase("good").errors()).isEmpty();
    assertThat(run.folder().resolve("skipped")).doesNotExist();
  }
}
