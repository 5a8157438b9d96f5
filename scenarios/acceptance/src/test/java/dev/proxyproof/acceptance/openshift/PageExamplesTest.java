package dev.proxyproof.acceptance.openshift;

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

/** Runs the examples of the pages on {@code check}, Ignition, Kubernetes and Ironic. */
class PageExamplesTest {
  @TempDir Path dir;

  @Test
  void checkPrintsWhatItsPageShows() throws Exception {
    Files.writeString(dir.resolve("install-config.yaml"), blocks("check", "yaml").get(0));
    Files.writeString(dir.resolve("stub.ign"), blocks("check", "json").get(0));

    assertThat(blocks("check", "console")).hasSize(2);
    for (String session : blocks("check", "console")) {
      String[] parts = session.split("\n", 2);
      Object[] arguments = parts[0].replace("$ proxyproof ", "").split(" ");
      Command.Result result = Command.proxyproof(arguments).in(dir).run();

      assertThat(result.out()).isEqualTo(parts[1]);
      assertThat(result.exit()).isEqualTo(parts[1].contains("FAILED") ? 1 : 0);
    }
  }

  @Test
  void theIgnitionScenariosGoAsTheySay() throws Exception {
    Files.writeString(
        dir.resolve("install-config.yaml"), blocks("ignition", "yaml install-config").get(0));

    assertThat(blocks("ignition", "yaml")).hasSize(3);
    for (String scenario : blocks("ignition", "yaml")) {
      Run run = Run.of(dir, scenario);
      assertThat(run.exit()).as(run.err()).isZero();
    }
  }

  @Test
  void theClusterScenariosAreValid() throws Exception {
    Command check = Command.proxyproof("check");
    for (String page : List.of("kubernetes", "ironic")) {
      check.and(Files.writeString(dir.resolve(page + ".yaml"), blocks(page, "yaml").get(0)));
    }

    assertThat(check.run().out().lines())
        .hasSize(2)
        .allMatch(line -> line.matches("OK .*\\(scenario\\).*"));
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
        .matcher(Files.readString(Needs.root().resolve("docs/" + page + ".md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
