package dev.proxyproof.acceptance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("docker")
@Tag("slow")
@Timeout(300)
class ImageMatrixTest {
  @Test
  void anImageGetsEachNetworksSettings(@TempDir Path dir) throws Exception {
    Docker.require();
    Files.writeString(
        dir.resolve("scenario.yaml"),
        """
        web: {a.test: {/ok: hello}}
        run:
          image: proxyproof-test/clients
          command: [curl, -fsS, "https://a.test/ok"]
        """);

    Command.Result result =
        Command.proxyproof(
                "matrix", "scenario.yaml", "--only", "pac-only,intercept", "--out", "out")
            .in(dir)
            .run();

    assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(1);
    assertThat(result.out())
        .containsPattern(
            "plain +passed\npac-only +FAILED +bypass: a.test:443 .*\nintercept +passed");
    assertThat(dir.resolve("out/intercept/workload.log")).hasContent("hello");
  }
}
