package dev.proxyproof.acceptance.openshift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.ManualPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the pages on {@code check} and Ignition. */
class PageExamplesTest {
  @TempDir Path dir;

  @Test
  void checkPrintsWhatItsPageShows() throws Exception {

    Files.writeString(dir.resolve("stub.ign"), blocks("check", "json").get(0));

    String[] parts = blocks("check", "console").get(0).split("\n", 2);
    Object[] arguments = parts[0].replace("$ proxyproof ", "").split(" ");

    assertThat(Command.proxyproof(arguments).in(dir).output()).isEqualTo(parts[1]);
  }

  @Test
  void theIgnitionScenariosGoAsTheySay() throws Exception {

    assertThat(blocks("ignition", "yaml")).hasSize(2);
    for (String scenario : blocks("ignition", "yaml")) {
      Run run = Run.of(dir, scenario);
      assertThat(run.exit()).as(run.err()).isZero();
    }
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return ManualPage.named("reference/" + page).blocks(language);
  }
}
