package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealIgnitionTest {
  @Test
  void theExampleCatchesBothBypassesAndPassesTheFix(@TempDir Path dir) throws Exception {
    Needs.sealed();
    Path folder = Needs.tool("ignition/usr/lib/dracut/modules.d/30ignition");
    Command command =
        Command.proxyproof(
                "run", Needs.root().resolve("examples/ignition/scenario.yaml"), "--out", "out")
            .env("PATH", folder + ":" + System.getenv("PATH"))
            .in(dir);

    Run run = Machine.finish(command, dir);

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
    assertThat(run.inCase("broken").errors())
        .singleElement()
        .asString()
        .matches("bypass infra\\.s3.*\\.amazonaws\\.com");
    assertThat(run.inCase("s3-scheme").errors())
        .isNotEmpty()
        .allMatch(each -> each.matches("bypass .*s3.*\\.amazonaws\\.com"));
    Run fixed = run.inCase("fixed");
    assertThat(fixed.verdict().path("passed").asBoolean()).isTrue();
    assertThat(Machine.attempts(fixed))
        .contains("direct GET 169.254.169.254:80 served")
        .anyMatch(each -> each.matches("proxy GET infra\\.s3.*:443 served"))
        .noneMatch(each -> each.matches("direct .*amazonaws.*|proxy .*169\\.254.*"));
  }
}
