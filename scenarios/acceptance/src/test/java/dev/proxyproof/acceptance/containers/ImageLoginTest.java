package dev.proxyproof.acceptance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("docker")
@Timeout(300)
class ImageLoginTest {
  @Test
  void anImageGetsItsTicketAndReachesTheKdc(@TempDir Path dir) throws Exception {
    Docker.require();
    Run run =
        Run.of(
            dir,
            """
            strict: true
            proxy: {auth: {user: alice, password: pw, schemes: [negotiate]}}
            web: {a.test: {/ok: {text: hello}}}
            run:
              image: proxyproof-test/clients
              command: [curl, -fsS, --proxy-negotiate, "https://a.test/ok"]
            """);

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo("hello");
  }
}
