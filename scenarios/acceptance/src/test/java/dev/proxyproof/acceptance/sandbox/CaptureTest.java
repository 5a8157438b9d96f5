package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No way around the proxy goes unseen, for a user who is not root. */
class CaptureTest {
  private static final String STRAYS =
      """
      import socket
      def tcp(host, port, source=None):
          try: socket.create_connection((host, port), 0.2, source).close()
          except OSError: pass
      tcp('odd.example.com', 7777)
      tcp('2001:db8::1', 443)
      tcp('fe80::5%eth0', 80)
      tcp('192.0.2.1', 80, ('10.0.0.11', 0))
      socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b'x', ('ntp.example.com', 123))
      socket.socket(socket.AF_INET6, socket.SOCK_DGRAM).sendto(b'x', ('2001:db8::2', 123))
      socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b'x', ('192.0.2.53', 53))
      socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b'x', ('224.0.0.251', 5353))
      socket.socket(socket.AF_INET, socket.SOCK_DGRAM, 1).sendto(b'\\x08' + bytes(7), ('192.0.2.9', 0))
      """;

  private static final String STRAYS_AND_CHILD =
      "/usr/bin/python3 strays.py; curl -s https://fine.example.com/ >/dev/null;"
          + " (sleep 0.3; curl -s --noproxy '*' http://child.example.com/) &";

  private static final String[] BYPASSED = {
    "bypass odd.example.com",
    "bypass 2001:db8::1",
    "bypass fe80::5",
    "bypass 192.0.2.1",
    "bypass ntp.example.com",
    "bypass 2001:db8::2",
    "bypass 192.0.2.53",
    "bypass 224.0.0.251",
    "bypass 192.0.2.9",
    "bypass child.example.com"
  };

  /** Its listeners are on the ports that the lab uses too. */
  private static final String OWN_SERVER =
      """
      import socket, urllib.request
      servers = [socket.create_server(('0.0.0.0', port)) for port in (80, 443, 3128)]
      for host in 'localhost', socket.gethostname(), '198.18.0.10':
          socket.create_connection((host, 80))
          servers[0].accept()
      socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', 8125))
      print(urllib.request.urlopen('http://169.254.169.254/latest/meta-data/instance-id').status)
      print(urllib.request.urlopen('https://mirror.corp.test/a').read().decode())
      """;

  @TempDir Path dir;

  @Test
  void curlPassesWithNoScenario() throws Exception {
    Run run = Machine.run(Machine.notRoot(), dir, "--", "curl", "https://example.com/");

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(Machine.attempts(run)).contains("proxy GET example.com:443 served");
  }

  @Test
  void curlAroundTheProxyFailsAndNamesTheHost() throws Exception {
    Run run =
        Machine.run(Machine.notRoot(), dir, "--", "curl", "--noproxy", "*", "https://example.com/");

    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.errors()).contains("bypass example.com");
    assertThat(run.err()).contains("BYPASS  example.com:443");
  }

  @Test
  void everyPortProtocolFamilyAndChildIsABypass() throws Exception {
    Run run = strays(Machine.notRoot());

    assertThat(run.errors()).containsExactlyInAnyOrder(BYPASSED);
    assertThat(Machine.attempts(run))
        .contains(
            "direct tcp odd.example.com:7777 blocked",
            "direct tcp 2001:db8::1:443 blocked",
            "direct udp ntp.example.com:123 blocked",
            "direct udp 2001:db8::2:123 blocked",
            "direct icmp 192.0.2.9:0 blocked");
    assertThat(run.attempts())
        .filteredOn(each -> each.path("host").asText().equals("192.0.2.1"))
        .extracting(each -> each.path("clientAddress").asText())
        .containsExactly("10.0.0.11");
  }

  @Test
  void withoutNftablesEachHostIsStillNamed() throws Exception {
    Run run = strays(Machine.withoutNftables());

    assertThat(run.errors()).contains(BYPASSED).contains("blind-spot").hasSize(BYPASSED.length + 1);
    assertThat(run.err()).contains("install nftables");
  }

  @Test
  void aWorkloadsOwnListenersAreNoAttemptsAndSwallowNone() throws Exception {
    Files.writeString(dir.resolve("own.py"), OWN_SERVER);
    Files.writeString(dir.resolve("s.yaml"), "web: {mirror.corp.test: {/a: {text: hello}}}");
    for (List<String> machine : List.of(Machine.notRoot(), Machine.withoutNftables())) {
      Run run = Machine.run(machine, dir, "s.yaml", "--", Needs.program("python3"), "own.py");

      assertThat(run.exit()).as(run.err()).isZero();
      assertThat(run.out()).isEqualTo("200\nhello\n");
      assertThat(Machine.attempts(run))
          .filteredOn(each -> each.startsWith("direct"))
          .containsExactly("direct GET 169.254.169.254:80 served");
    }
  }

  private Run strays(List<String> machine) throws Exception {
    Needs.program("python3");
    Files.writeString(dir.resolve("strays.py"), STRAYS);
    Run run = Machine.run(machine, dir, "--", "sh", "-c", STRAYS_AND_CHILD);
    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    return run;
  }
}
