package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts on a bridge behind a third, which runs the lab. */
@SuppressWarnings("NullAway.Init")
class GatewayTest {
  private static final String URL = "https://downloads.example.com/release.txt";
  private static final String BYPASS = "bypass downloads.example.com";
  private static final String PROXIED = ". state/client/proxyproof.env; curl -fsS " + URL;
  private static final String RULES =
      "nft list ruleset; for f in -4 -6; do ip $f rule; ip $f route show table all | grep 7070 || true; done; grep -rs . /proc/sys/net/bridge || true";

  @TempDir Path folder;
  private Host gateway;
  private Host good;
  private Host bad;

  @BeforeEach
  void wire() throws Exception {
    Stream.of("nft", "curl", "dig").forEach(Needs::program);
    Files.writeString(
        folder.resolve("scenario.yaml"),
        """
        network:
          records: {api.cluster.test: [192.0.2.10]}
        web:
          downloads.example.com: {/release.txt: {text: hello}}
        expect:
          - {host: downloads.example.com, path: /release.txt, route: proxy}
        """);
    gateway = new Host(folder);
    good = new Host(folder);
    bad = new Host(folder);
    gateway.sh(
        """
        echo 0 > /proc/sys/net/ipv6/conf/default/accept_dad
        ip link add lan address 02:00:00:00:07:01 type bridge
        ip addr add 10.7.0.1/24 dev lan; ip addr add fd07::1/64 dev lan nodad; ip link set lan up
        nft add table inet theirs
        """);
    gateway.connect(good, 2);
    gateway.connect(bad, 3);
  }

  @AfterEach
  void unwire() {
    Stream.of(gateway, good, bad).filter(Objects::nonNull).forEach(Host::close);
  }

  /** Starts the lab, and sets both hosts up with the very commands that it prints. */
  private Served serve(Object... options) throws Exception {
    Served lab =
        new Served(
            gateway,
            gateway
                .proxyproof(
                    "serve", "scenario.yaml", "--gateway", "--state", "state", "--out", "out")
                .and(options));
    String commands =
        lab.banner()
            .lines()
            .filter(line -> line.matches("  (ip|echo) .*"))
            .collect(Collectors.joining("\n"));
    good.sh(commands);
    bad.sh(commands);
    return lab;
  }

  @Test
  void aShippedConfigFindsTheProxyItsSocksPortAndItsPacFile() throws Exception {
    Files.writeString(
        folder.resolve("scenario.yaml"),
        "proxy: {address: 'proxy.corp.example:8080', socks: true, pac: true}\n",
        StandardOpenOption.APPEND);
    try (Served lab = serve()) {
      for (String proxy : List.of("proxy.corp.example:8080", "socks5h://proxy.corp.example")) {
        assertThat(good.sh("curl -fsSk -x " + proxy + " " + URL)).isEqualTo("hello");
      }
      assertThat(good.sh("curl -fsS http://wpad/wpad.dat")).contains("PROXY 10.7.0.1:8080");
      assertThat(lab.banner()).contains("socks5h://10.7.0.1:1080");
      assertThat(lab.errors("")).isEmpty();
    }
  }

  @Test
  void ofTwoHostsOnlyTheOneThatBypassesFails() throws Exception {
    String before = gateway.sh(RULES);
    try (Served lab = serve()) {
      assertThat(good.sh(PROXIED)).isEqualTo("hello");
      assertThat(good.sh("curl -fsS http://169.254.169.254/latest/meta-data/instance-id"))
          .startsWith("i-");
      assertThat(bad.sh("! curl -4 -sS " + URL + "; " + PROXIED)).isEqualTo("hello");

      Command.Result innocent = lab.verify("--client", "10.7.0.2");
      Command.Result guilty = lab.verify("--client", "10.7.0.3", "--out", "guilty");
      assertThat(innocent.exit()).as(innocent.out()).isZero();
      assertThat(guilty.exit()).isEqualTo(1);
      assertThat(new Run(1, "", "", folder.resolve("guilty")).errors()).containsExactly(BYPASS);
      assertThat(folder.resolve("guilty/junit.xml"))
          .content()
          .contains("<failure", "downloads.example.com");
      assertThat(folder.resolve("guilty/summary.md")).content().containsIgnoringCase("bypass");
      assertThat(lab.errors("")).containsExactly(BYPASS);

      assertThat(good.sh("dig +short api.cluster.test; dig +short +tcp proxy.lab.test"))
          .isEqualTo("192.0.2.10\n10.7.0.1\n");
      assertThat(good.command("curl", "http://10.7.0.1:3129/v1/health").run().exit())
          .as("curl cannot connect")
          .isEqualTo(7);
      assertThat(good.command("curl", "-m", 10, "http://10.7.0.3:9/").run().exit())
          .as("its neighbour refuses it")
          .isEqualTo(7);
      assertThat(lab.errors("?client=10.7.0.2")).isEmpty();
      seesEveryKindOfDirectTraffic(lab);

      assertThat(
              gateway
                  .proxyproof("serve", "--gateway", "--proxy-port", 0, "--dns-port", 0)
                  .run()
                  .err())
          .contains("another lab is capturing");
      String since = lab.sinceNow();
      good.sh(PROXIED);
      assertThat(lab.errors(since)).isEmpty();
      assertThat(gateway.sh(RULES)).isNotEqualTo(before);
      assertThat(lab.stop().exit()).isZero();
    }
    assertThat(gateway.sh(RULES)).isEqualTo(before);
  }

  @Test
  void onlyTheNamedInterfaceIsCapturedAndTheManualCleansUpAfterAKill() throws Exception {
    try (Host outsider = new Host(folder)) {
      gateway.sh(
          "ip link add side type veth peer name eth0 netns "
              + outsider.id()
              + "; ip addr add 10.8.0.1/24 dev side; ip link set side up");
      outsider.sh(
          "ip addr add 10.8.0.2/24 dev eth0; ip link set eth0 up; ip route add default via 10.8.0.1");
      bad.sh("ip route add default via 10.7.0.1");
      gateway.sh("echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6");
      String before = gateway.sh(RULES);
      try (Served lab =
          new Served(
              gateway,
              gateway.proxyproof(
                  "serve", "--gateway", "--interface", "side", "--state", "state"))) {
        assertThat(lab.banner())
            .contains("default via 10.8.0.1", "ip -6 route replace unreachable default")
            .doesNotContain("br_netfilter");
        bad.sh("echo > /dev/udp/192.0.2.1/9");
        outsider.sh("echo > /dev/udp/192.0.2.2/9");

        assertThat(lab.errors("")).containsExactly("bypass 192.0.2.2");
        assertThat(lab.call("verdict")).contains("IPv6 is switched off");
        lab.kill();
      }

      gateway.sh(
          "set +e\n"
              + Files.readString(Needs.root().resolve("docs/reference/serve.md"))
                  .replaceFirst("(?s).*?(nft delete .*?)```.*", "$1")
              + "true");
      assertThat(gateway.sh(RULES)).isEqualTo(before);
    }
  }

  private void seesEveryKindOfDirectTraffic(Served lab) throws Exception {
    Map<String, String> ways =
        Map.of(
            "! curl -6 -sS " + URL,
            BYPASS,
            "! curl -sS https://api.cluster.test:6443/",
            "bypass api.cluster.test",
            "true > /dev/tcp/192.0.2.77/22 || true",
            "bypass 192.0.2.77",
            "echo > /dev/udp/192.0.2.53/53",
            "bypass 192.0.2.53",
            "echo > /dev/udp/2001:db8::7/123",
            "bypass 2001:db8::7");
    for (Map.Entry<String, String> way : ways.entrySet()) {
      String since = lab.sinceNow();
      bad.sh(way.getKey() + "; " + PROXIED);

      assertThat(lab.errors(since)).as(way.getKey()).containsExactly(way.getValue());
      assertThat(lab.errors(since + "&client=10.7.0.3"))
          .as("by its IPv4 address: " + way.getKey())
          .containsExactly(way.getValue());
    }
  }

  @Test
  void whatNeverReachesTheLabIsNoPass() throws Exception {
    try (Served killed = serve()) {
      killed.kill();
    }
    try (Served lab = serve("--advertise", "fd07::1")) {
      assertThat(lab.banner()).contains("https_proxy='http://[fd07::1]:3128'");
      String since = lab.sinceNow();
      good.sh(PROXIED);
      assertThat(lab.errors(since)).isEmpty();

      // A host firewall lets the canary in on lo, and drops what clients send.
      gateway.sh(
          "nft 'add chain inet theirs in { type filter hook input priority 0; }; add rule inet theirs in iif lan tcp dport 443 drop'");
      bad.sh("! curl -4 -sS -m 0.5 --resolve downloads.example.com:443:192.0.2.1 " + URL);
      gateway.sh("nft delete chain inet theirs in");
      assertThat(lab.errors(since)).containsExactly("bypass 192.0.2.1");
      assertThat(lab.errors(since + "&client=10.7.0.2,fd07::2")).isEmpty();

      // No route leads back to this source, so its handshake is never completed.
      bad.sh(
          "ip addr add fd08::3/128 dev eth0 nodad; curl -m 0.5 --interface fd08::3 'http://[2001:db8::1]/' || true");
      assertThat(lab.errors(since)).contains("bypass 2001:db8::1");

      lab.call("reset", "-X", "POST");
      good.sh(PROXIED);
      assertThat(lab.errors("")).isEmpty();
      gateway.sh("nft 'flush ruleset; add table inet theirs'");
      assertThat(lab.errors("?client=10.7.0.2,fd07::2")).containsOnly("blind-spot");

      lab.call("reset", "-X", "POST");
      good.sh(PROXIED);
      assertThat(lab.errors("")).containsOnly("blind-spot");
      assertThat(lab.stop().out()).contains("BLIND-SPOT", "FAILED");
    }
    assertThat(gateway.sh(RULES)).doesNotContain("7070", "proxyproof");
  }
}
