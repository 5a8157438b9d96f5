package dev.proxyproof.acceptance.embed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.ManualPage;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JavaManualTest {
  @Test
  void eachJavaExampleIsTakenFromATest() throws IOException {
    StringBuilder tests = new StringBuilder();
    for (String folder :
        List.of(
            "examples/junit/src/test/java/com/example",
            "examples/gradle/src/test/java/com/example",
            "examples/spring/src/test/java/com/example",
            "scenarios/acceptance/src/test/java/dev/proxyproof/acceptance/embed")) {
      try (Stream<Path> files = Files.list(Needs.root().resolve(folder))) {
        for (Path file : files.toList()) {
          tests.append(Files.readString(file).replaceAll("\\s", ""));
        }
      }
    }
    List<String> examples = new ArrayList<>(ManualPage.named("reference/java").blocks("java"));
    examples.add(ManualPage.named("guide/junit").blocks("java").get(1));

    assertThat(examples)
        .isNotEmpty()
        .allMatch(example -> tests.indexOf(example.replaceAll("\\s", "")) >= 0);
  }
}
