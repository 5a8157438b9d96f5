package dev.proxyproof.acceptance.explain;

import static dev.proxyproof.acceptance.explain.Staged.remedy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients fail, and pass once the change that their remedy names is made. */
class AppliedRemediesTest {
  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  static void runEveryCase() throws Exception {
    String scenario =
        Staged.scenario("remedies.yaml")
            .replace(
                "@IGNITION@",
                Needs.tool("ignition/usr/lib/dracut/modules.d/30ignition/ignition")
                    .toRealPath()
                    .toString())
            .replace("@CLIENT@", ResolvingClient.class.getName());
    run = Run.of(dir, scenario);
    assertThat(run.exit()).as(run.err()).isZero();
  }

  /** coreos/ignition#590. */
  @Test
  void ignitionIgnoresTheExportedVariables() throws IOException {
    assertThat(remedy(run.inCase("ignition"), "bypass"))
        .startsWith(
            "Ignition ignores the proxy variables; set ignition.proxy.httpProxy and httpsProxy");
    assertThat(run.inCase("ignition-fixed").errors()).isEmpty();
  }

  /** canonical/cloud-init#1333. */
  @Test
  void aChildProcessLosesTheVariables() throws IOException {
    assertThat(remedy(run.inCase("child"), "bypass"))
        .contains("child process", "without http_proxy", "make parent.py pass it on");
    assertThat(run.inCase("child-fixed").errors()).isEmpty();
  }

  /** Azure/azure-sdk-for-java#26559. */
  @Test
  void aClientResolvesTheTargetBeforeItReachesItsProxy() throws IOException {
    assertThat(run.inCase("resolver").findings("note")).contains("local-dns vault.example.com");
    assertThat(remedy(run.inCase("resolver"), "not-seen"))
        .contains("resolver(NoopAddressResolverGroup.INSTANCE)", "network.dns: all");
    assertThat(run.inCase("resolver-fixed").verdict().path("findings").findValuesAsText("code"))
        .containsExactly("assisted");
  }

  /** The second run's settings are cut from the first run's remedies. */
  @Test
  void aSettingThatIsPastedFromItsRemedyTurnsTheRunGreen() throws Exception {
    String wget = Needs.program("wget");
    Map<String, String> clients =
        Map.of(
            "curl", "[curl, -fs, 'http://a.corp.test/']",
            "wget", "[" + wget + ", -qO-, 'http://a.corp.test/']",
            "urllib",
                "["
                    + Needs.program("python3")
                    + ", -c, \"import urllib.request as u; u.urlopen('http://a.corp.test/')\"]");
    String scenario =
        """
        network: {reachable: [a.corp.test]}
        web: {a.corp.test: {/: ok}}
        expect: [{host: a.corp.test, route: direct}]
        cases:
        """;
    String each = "  %s: {run: {command: %s, noProxy: [\"%s\"]}}\n";
    StringBuilder broken = new StringBuilder(scenario);
    clients.forEach((name, command) -> broken.append(each.formatted(name, command, "*.corp.test")));
    Run first = Run.of(dir, broken.toString());

    StringBuilder mended = new StringBuilder(scenario);
    for (Map.Entry<String, String> client : clients.entrySet()) {
      String remedy = remedy(first.inCase(client.getKey()), "unexpected-proxy");
      Matcher entry = Pattern.compile("add \"(.+)\" to no_proxy \\(run.noProxy\\)").matcher(remedy);
      assertThat(remedy).contains(client.getKey() + " does not take \"*.corp.test\"");
      assertThat(entry.find()).as(remedy).isTrue();
      mended.append(each.formatted(client.getKey(), client.getValue(), entry.group(1)));
    }
    Run second = Run.of(dir, mended.toString());
    assertThat(second.exit()).as(second.err()).isZero();
  }
}
