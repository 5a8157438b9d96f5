package dev.proxyproof.acceptance.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.ManualPage;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scenarios on the page about object stores. */
class CloudDocsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"0, {}hello", "1, assumed-role/deploy/boot", "2, {}hello"})
  void eachExamplePasses(int example, String output) throws Exception {
    Needs.program("curl");

    Run run = Run.of(dir, ManualPage.named("reference/storage").blocks("yaml").get(example));

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).contains(output);
  }
}
