package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimeServerTest {
  @TempDir Path folder;

  @Test
  void onlyTheSitesOwnServersTellTheTime() throws Exception {
    Run run =
        Run.of(
            folder,
            """
            network: {dns: internal, time: [ntp.corp.test, 192.0.2.5]}
            expect:
              - {host: [ntp.corp.test, 192.0.2.5], route: direct}
              - {host: 192.0.2.6, route: direct}
            run:
              env: {PYTHONPATH: %s/usr/lib/python3/dist-packages}
              command:
                - sh
                - -c
                - |
                  for server in '-4 ntp.corp.test' '-6 ntp.corp.test' 192.0.2.5 '-t 1 192.0.2.6' '-t 1 192.0.2.7'; do
                    /usr/bin/python3 %1$s/usr/bin/ntpdig $server >/dev/null 2>&1; echo -n "$? "
                  done
            """
                .formatted(Needs.tool("ntpdig")));

    assertThat(run.out()).as(run.err()).isEqualTo("0 0 0 1 1 ");
    assertThat(run.errors()).containsExactly("bypass 192.0.2.7", "not-completed 192.0.2.6");
    assertThat(run.err()).contains("add \"192.0.2.6\" to network.time");
  }
}
