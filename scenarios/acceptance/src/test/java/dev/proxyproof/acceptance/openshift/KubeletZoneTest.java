package dev.proxyproof.acceptance.openshift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Azure entry, with Go's own HTTP client and JSON reader in curl's place. */
class KubeletZoneTest {
  @Test
  void goTakesTheProxysErrorForJson(@TempDir Path dir) throws Exception {
    Needs.sealed();
    Command.Result built =
        Command.of(Needs.program("go"), "build", "-ldflags=-s -w", "-o", dir.resolve("zone"))
            .and("src/test/resources/openshift/zone.go")
            .env("GOCACHE", dir.resolve("cache").toString())
            .run();
    assertThat(built.exit()).as(built.err()).isZero();

    Command.Result result =
        Command.proxyproof("run", "azure-metadata-no-proxy", "--out", "out", "--", "./zone")
            .in(dir)
            .run();

    assertThat(result.exit()).as(result.err()).isZero();
    assertThat(result.err())
        .containsSubsequence(
            "broken",
            "invalid character 'B' looking for beginning of value",
            "REPRODUCED",
            "fixed");
    assertThat(result.out()).isEqualTo("zone 0\n");
    Run run = new Run(result.exit(), result.out(), result.err(), dir.resolve("out"));
    assertThat(run.inCase("broken").errors()).containsExactly("proxied-metadata 169.254.169.254");
    assertThat(run.inCase("fixed").errors()).isEmpty();
  }
}
