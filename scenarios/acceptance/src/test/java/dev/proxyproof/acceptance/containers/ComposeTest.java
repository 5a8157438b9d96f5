package dev.proxyproof.acceptance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("docker")
@Timeout(300)
class ComposeTest {
  @ParameterizedTest
  @CsvSource({"'', 0, PASS", "--noproxy mirror.corp.test, 1, BYPASS"})
  void theExampleExitsWithTheVerdict(String curlOptions, int exit, String word) throws Exception {
    Command verify = compose("run", "--rm", "verify").env("CURL_OPTIONS", curlOptions);
    try {
      Command.Result result = verify.run();

      assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(exit);
      assertThat(result.out()).contains(word);
    } finally {
      compose("down", "--volumes", "--timeout", 0).run();
    }
  }

  private static Command compose(Object... words) throws Exception {
    String lab = Docker.labImage();
    return Command.of(Needs.tool("compose/bin/docker-compose"))
        .and(words)
        .env("PROXYPROOF_IMAGE", lab)
        .env("WORKLOAD_IMAGE", Docker.CLIENTS)
        .in(Needs.root().resolve("examples/compose"));
  }
}
