package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.ManualPage;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Machines with no configuration on a gateway's bridge, and one on an interface that is not named.
 */
@SuppressWarnings("NullAway.Init")
class DhcpTest {
  private static final String URL = "http://downloads.example.com/release.txt";

  /** Finds the proxy as a browser does, by the PAC file that its lease names. */
  private static final String PROXIED =
      "curl -fsS -x $(curl -fsS $wpad | grep -oP 'PROXY \\K[^\"]+') " + URL;

  @TempDir Path folder;
  private final List<Host> hosts = new ArrayList<>();
  private Host gateway;

  @BeforeEach
  void wire() throws Exception {
    Stream.of("nft", "curl", "dig", "dnsmasq", "busybox").forEach(Needs::program);
    Files.writeString(
        folder.resolve("scenario.yaml"),
        """
        network:
          dhcp: {range: 10.7.0.100-10.7.0.200, bootFile: boot.ipxe, tftp: tftp}
          search: corp.test
          clients: {node-3: {mac: "02:00:00:00:00:03", addresses: 10.7.0.13}}
          records:
            "*.apps.corp.test": [192.0.2.10]
            www.corp.test: {cname: console.apps.corp.test}
            _etcd._tcp.corp.test: {srv: {target: etcd.corp.test, port: 2380, weight: 5}}
            corp.test: {txt: [hello, %s]}
            192.0.2.10: {ptr: ingress.corp.test}
        proxy: {pac: true}
        web:
          downloads.example.com: {/release.txt: {text: hello}}
        expect:
          - {host: downloads.example.com, route: proxy, eachClient: true}
          - {host: time.lab.test, route: direct, eachClient: true}
        """
            .formatted("x".repeat(600)));
    Files.writeString(Files.createDirectory(folder.resolve("tftp")).resolve("boot.ipxe"), "#!ipxe");
    Files.writeString(
            folder.resolve("configure"),
            """
            #!/bin/sh -e
            [ "$1" = bound ] || exit 0
            ip addr replace $ip/$mask dev eth0
            ip route replace default via $router
            printf 'nameserver %s\\nsearch %s\\n' $dns $search > /etc/resolv.conf
            export -p | grep -E ' (ip|ntpsrv|wpad|siaddr|boot_?file|hostname)=' > lease-$ME
            """)
        .toFile()
        .setExecutable(true);
    gateway = host();
    // Without an address of its own, a bridge may change it when a port is added.
    gateway.sh(
        """
        ip link add lan address 02:00:00:00:01:00 type bridge; ip addr add 10.7.0.1/24 dev lan; ip link set lan up
        ip link add office type veth peer name eth0; ip addr add 10.8.0.1/24 dev office; ip link set office up
        """);
  }

  @AfterEach
  void unwire() {
    hosts.forEach(Host::close);
  }

  private Host host() throws IOException {
    hosts.add(new Host(folder));
    return hosts.get(hosts.size() - 1);
  }

  private Host plug(int n) throws Exception {
    Host host = host();
    gateway.sh(
        "ip link add port%d type veth peer name eth0 address 02:00:00:00:00:0%1$d netns %d; ip link set port%1$d master lan up"
            .formatted(n, host.id()));
    host.sh("ip link set eth0 up");
    return host;
  }

  /** A script's start that gets a lease, and has what was in it as variables. */
  private static String lease(int n, String options) {
    return "ME=%d busybox udhcpc -fqn -t 20 -T 1 -O search -O wpad -s ./configure %s 2>/dev/null; . lease-%1$d; "
        .formatted(n, options);
  }

  private Command serve(Object... options) {
    return gateway
        .proxyproof("serve", "scenario.yaml", "--gateway", "--state", "state")
        .and(options);
  }

  @Test
  void theGuideGoesAsItSays() throws Exception {
    ManualPage guide = ManualPage.named("guide/bench");
    Files.writeString(folder.resolve("scenario.yaml"), guide.block("yaml"));
    List<Host> nodes = List.of(plug(1), plug(2));
    Object[] serve = guide.block("sh gateway").strip().replace("proxyproof ", "").split(" ");

    try (Served lab = new Served(gateway, gateway.proxyproof(serve))) {
      assertThat(lab.banner()).contains("live");
      for (int n = 1; n <= nodes.size(); n++) {
        nodes.get(n - 1).sh(lease(n, "") + guide.script("sh node-" + n));
      }
      gateway.sh(
          "export PROXYPROOF_TOKEN="
              + Served.TOKEN
              + "\n"
              + Command.shellFunction()
              + guide.script("sh verify"));
    }
  }

  @Test
  void threeClientsBootFromTheGatewayAndTheVerdictNamesTheOneThatBypasses() throws Exception {
    Path ntp = Needs.tool("ntpdig");
    String time =
        "PYTHONPATH=%s/usr/lib/python3/dist-packages /usr/bin/python3 %1$s/usr/bin/ntpdig -j $ntpsrv"
            .formatted(ntp);
    Host one = plug(1);
    Host two = plug(2);
    Host three = plug(3);
    Host outsider = host();
    gateway.sh("ip link set eth0 netns " + outsider.id());
    outsider.sh("ip link set eth0 up");
    String address;
    try (Served lab = new Served(gateway, serve("--interface", "lan"))) {
      assertThat(lab.banner()).contains("10.7.0.100-10.7.0.200 on lan").doesNotContain("ip route");
      JsonNode told = new ObjectMapper().readTree(one.sh(lease(1, "-x hostname:node-1") + time));
      assertThat(told.path("offset").asDouble(99)).as("it is the same clock").isBetween(-5.0, 5.0);
      assertThat(one.sh(". lease-1; " + PROXIED)).isEqualTo("hello");
      address = two.sh(lease(2, "-x hostname:node-2") + time + " >/dev/null; echo $ip").strip();
      assertThat(
              three.sh(
                  lease(3, "")
                      + time
                      + " >/dev/null; echo $hostname $ip; busybox tftp -g -r $boot_file -l - $siaddr; "
                      + PROXIED))
          .isEqualTo("node-3 10.7.0.13\n#!ipxehello");
      assertThat(
              outsider
                  .command("busybox", "udhcpc", "-fqn", "-t2", "-T1", "-s/bin/true")
                  .run()
                  .err())
          .contains("no lease");

      assertThat(lab.json("verdict").path("findings"))
          .singleElement()
          .extracting(it -> it.path("message").asText())
          .isEqualTo("downloads.example.com was not fetched as expected by node-2");
      assertThat(
              one.sh(
                      "dig +short www.corp.test; dig +short _etcd._tcp.corp.test SRV; dig +short -x 192.0.2.10; dig +short -x 10.7.0.13; dig +short corp.test TXT | tr -d '\" '; getent hosts node-2")
                  .lines())
          .map(line -> line.replaceAll("\\s+", " "))
          .containsExactly(
              "console.apps.corp.test.",
              "192.0.2.10",
              "0 5 2380 etcd.corp.test.",
              "ingress.corp.test.",
              "node-3.corp.test.",
              "hello",
              "x".repeat(600),
              address + " node-2.corp.test");
      two.sh(
          ". lease-2; "
              + PROXIED
              + "; RES_OPTIONS=ndots:5 "
              + PROXIED.replaceFirst("-x .*\\) ", "")
              + " || true");
      Command.Result guilty = lab.verify("--client", "node-2", "--out", "guilty");
      assertThat(guilty.out())
          .contains("BYPASS  downloads.example.com:80", "node-2 (" + address + ")")
          .doesNotContain("local-dns");
      assertThat(folder.resolve("guilty/report.html"))
          .content()
          .contains("\"clientName\":\"node-2\"");
      assertThat(lab.json("verdict").path("findings"))
          .singleElement()
          .extracting(it -> it.path("clientNames").toString())
          .isEqualTo("[\"node-2\"]");
      assertThat(lab.json("verdict?client=node-1").path("passed").asBoolean()).isTrue();
      lab.kill();
    }

    try (Served lab = new Served(gateway, serve("--interface", "lan", "--fail-on-verdict"))) {
      String since = lab.sinceNow();
      two.sh("! curl -sS " + URL);
      assertThat(lab.json("verdict" + since).at("/findings/0/clientNames/0").asText())
          .isEqualTo("node-2");
      assertThat(plug(5).sh(lease(5, "-r " + address) + "echo $ip"))
          .startsWith("10.7.0.")
          .isNotEqualTo(address + "\n");
      assertThat(two.sh(lease(2, "") + "echo $ip")).isEqualTo(address + "\n");
      assertThat(gateway.sh("ss -Huan sport 67").lines())
          .as("the killed lab's server is gone")
          .hasSize(1);
      for (String change : List.of("scenario", "reset")) {
        assertThat(
                gateway
                    .command(
                        "curl",
                        "-sSi",
                        "--oauth2-bearer",
                        Served.TOKEN,
                        Served.API + "/v1/" + change,
                        "-d",
                        "network: {dhcp: {range: 10.8.0.5-10.8.0.9}}")
                    .output())
            .startsWith("HTTP/1.1 400")
            .contains("in the subnet of no --interface");
      }
      lab.call("scenario", "-d", "network: {time: [192.0.2.123]}");
      assertThat(two.sh(lease(2, "") + time + " >/dev/null; echo $ip $ntpsrv"))
          .isEqualTo(address + " 192.0.2.123\n");
      assertThat(lab.stop().exit()).isEqualTo(1);
    }
    assertThat(gateway.sh("ss -Huan")).isEmpty();
  }

  @Test
  void aResetKeepsTheLeasesAndReplacesADnsmasqThatWasEnded() throws Exception {
    try (Served lab = new Served(gateway, serve("--interface", "lan"))) {
      plug(1).sh(lease(1, "-x hostname:hung"));
      // The one server in the gateway's namespace, which the lab started.
      gateway.sh(
          "pid=$(ss -Huanp sport 67 | grep -oP 'pid=\\K\\d+'); kill $pid; tail --pid $pid -s 0.1 -f /dev/null");
      assertThat(lab.verify().out()).contains("dnsmasq ended with status 0");

      lab.call("reset", "-d", "{}");
      plug(3).sh(lease(3, "") + PROXIED);

      assertThat(lab.verify().out())
          .contains("not fetched as expected by hung")
          .doesNotContain("dnsmasq");
    }
  }

  @Test
  void itAnswersOnNoInterfaceThatItWasNotGiven() throws Exception {
    Command.Result unnamed = serve().run();
    Command.Result other = serve("--interface", "office").run();

    assertThat(unnamed.err()).contains("add --gateway --interface");
    assertThat(other.err()).contains("in the subnet of no --interface (office has 10.8.0.1/24)");
    assertThat(List.of(unnamed.exit(), other.exit())).containsOnly(2);
    assertThat(gateway.sh("nft list ruleset")).isEmpty();
  }
}
