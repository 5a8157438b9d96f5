package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetworkModesTest {
  @Test
  void eachModeTreatsADirectAttemptAsItSaysAndNoneExcusesIt(@TempDir Path dir) throws Exception {
    Needs.program("dig");
    Run run =
        Run.of(
            dir,
            """
            web:
              mirror.corp.test: {/a: {text: hello}}
            run:
              command: [sh, -c, 'curl -s -m $LIMIT --noproxy "*" https://mirror.corp.test/a; echo " $?"']
              env: {LIMIT: "30"}
            reproduces: [bypass]
            cases:
              blocked: {}
              blackhole: {network: {direct: blackhole}, run: {env: {LIMIT: "0.5"}}}
              open: {network: {direct: open}}
              reachable:
                network: {reachable: [mirror.corp.test]}
                expect: [{host: mirror.corp.test, path: /a, route: direct}]
                reproduces: []
              internal:
                network: {dns: internal, reachable: [mirror.corp.test]}
                run:
                  command:
                    - sh
                    - -c
                    - |
                      curl -s --noproxy '*' https://example.com/; echo "direct $?"
                      curl -s -o /dev/null https://example.com/; echo "proxied $?"
                      dig +tcp +short proxy.lab.test
                      dig +short AAAA mirror.corp.test
                reproduces: []
              no-proxy:
                proxy: none
                run: {command: [sh, -c, 'echo "[$https_proxy]"; curl -s -x proxy.lab.test:3128 http://a.test/; true']}
            """);

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out())
        .matches(
            " (7|35|56)\n 28\nhello 0\nhello 0\ndirect 6\nproxied 0\n198.18.0.1\n2001:2::\\w+\n\\[]\n");
    for (String mode : List.of("blocked", "blackhole", "open")) {
      assertThat(run.inCase(mode).errors()).as(mode).containsExactly("bypass mirror.corp.test");
    }
    assertThat(run.inCase("no-proxy").errors()).containsExactly("bypass proxy.lab.test");
    assertThat(run.inCase("reachable").verdict().path("passed").asBoolean()).isTrue();
    assertThat(run.folder().resolve("report.html")).exists();
  }
}
