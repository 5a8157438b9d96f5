package dev.proxyproof.acceptance.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scenarios on the clouds' pages. */
class CloudDocsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"s3.md, {}hello", "storage.md, {}hello", "sts.md, assumed-role/deploy/boot"})
  void anExampleWithACommandPasses(String page, String output) throws Exception {
    Needs.program("curl");

    Run run = Run.of(dir, examples(page).get(0));

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).contains(output);
  }

  @Test
  void theOthersAreValid() throws Exception {
    Files.writeString(dir.resolve("stub.ign"), "{\"ignition\": {\"version\": \"3.2.0\"}}");
    Command check = Command.proxyproof("check");
    for (String page : List.of("cloud.md", "metadata-aws.md", "metadata-gcp.md")) {
      for (String example : examples(page)) {
        check.and(Files.writeString(Files.createTempFile(dir, page, ".yaml"), example));
      }
    }

    Command.Result result = check.run();

    assertThat(result.exit()).as(result.out() + result.err()).isZero();
  }

  private static List<String> examples(String page) throws IOException {
    List<String> examples =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(Files.readString(Needs.root().resolve("docs").resolve(page)))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(examples).as(page).isNotEmpty();
    return examples;
  }
}
