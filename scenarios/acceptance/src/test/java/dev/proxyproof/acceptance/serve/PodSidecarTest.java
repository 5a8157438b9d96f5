package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sidecar without a kubelet: a pod's namespace, wired to a node that has DNS and services. */
@SuppressWarnings("NullAway.Init")
class PodSidecarTest {
  private static final String FETCH = "curl -fsS https://downloads.example.com/release.txt";
  private static final String VARIABLES = ". files/proxyproof.env; ";

  @TempDir Path folder;
  private Host node;
  private Host pod;
  private final List<Process> servers = new ArrayList<>();

  @BeforeEach
  void wire() throws Exception {
    Stream.of("nft", "curl", "dig", "dnsmasq", "busybox").forEach(Needs::program);
    Needs.that(
        Command.of("setpriv", "--regid=31280", "--clear-groups", "true").run().exit() == 0,
        "only root can give the lab a group of its own");
    Files.copy(
        Needs.root().resolve("examples/cluster/scenario.yaml"), folder.resolve("scenario.yaml"));
    node = new Host(folder);
    pod = new Host(folder);
    node.sh(
        """
        ip link add lan address 02:00:00:00:01:00 type bridge; ip addr add 10.7.0.1/24 dev lan; ip link set lan up
        for address in 10.96.0.10 10.96.0.80 10.200.0.5 169.254.169.254; do ip addr add $address dev lo; done
        mkdir -p www/latest/meta-data; echo in-stock > www/index.html; echo of-the-node > www/latest/meta-data/instance-id
        """);
    node.connect(pod, 2);
    pod.sh(
        """
        ip route add default via 10.7.0.1
        printf '%s\\n' 'search default.svc.cluster.local svc.cluster.local cluster.local ec2.internal' \\
          'nameserver 10.96.0.10' 'options ndots:5' > /etc/resolv.conf
        """);
    start(node, "busybox httpd -f -p 80 -h www");
    start(pod, "busybox httpd -f -p 8080 -h www");
    start(
        node,
        "dnsmasq -k -C /dev/null --pid-file= --no-resolv --no-hosts --local=/#/"
            + " --host-record=shop.default.svc.cluster.local,10.96.0.80"
            + " --host-record=far.default.svc.cluster.local,10.200.0.5");
    assertThat(pod.sh("curl -fsS --retry 20 --retry-delay 1 --retry-all-errors http://shop/"))
        .isEqualTo("in-stock\n");
  }

  private void start(Host host, String server) throws IOException {
    servers.add(host.command((Object[]) server.split(" ")).builder().start());
  }

  @AfterEach
  void unwire() {
    servers.forEach(server -> server.destroyForcibly().onExit().join());
    Stream.of(pod, node).filter(Objects::nonNull).forEach(Host::close);
  }

  private Served sidecar(String name) throws IOException {
    Command lab =
        Command.proxyproof(
            "serve",
            "scenario.yaml",
            "--container",
            "--pod",
            name,
            "--dns-port=0",
            "--client-files=files");
    return new Served(
        pod,
        pod.command("setpriv", "--regid=31280", "--clear-groups")
            .and(lab.builder().command().toArray()));
  }

  /** Runs a script in a pod, and keeps what kubectl logs would give for its sidecar. */
  private void runPod(String name, String script) throws Exception {
    try (Served lab = sidecar(name)) {
      pod.sh(VARIABLES + script);
      Files.writeString(folder.resolve(name + ".log"), lab.banner() + "ready\n" + lab.stop().out());
    }
  }

  private Command.Result verify(String arguments) throws Exception {
    return node.proxyproof((Object[]) ("verify scenario.yaml " + arguments).split(" ")).run();
  }

  @Test
  void onlyTheClustersNamesAndRangesLeaveThePod() throws Exception {
    String metadata = "curl -sS http://169.254.169.254/latest/meta-data/instance-id";
    assertThat(pod.sh(metadata)).isEqualTo("of-the-node\n");

    try (Served lab = sidecar("web-0")) {
      assertThat(pod.sh(VARIABLES + FETCH)).isEqualTo("1.4.2\n");
      assertThat(pod.sh(VARIABLES + "curl -fsS http://shop.default.svc/ http://10.96.0.80/"))
          .isEqualTo("in-stock\nin-stock\n");
      assertThat(pod.sh("dig +short +tcp shop.default.svc.cluster.local"))
          .isEqualTo("10.96.0.80\n");
      assertThat(pod.sh(VARIABLES + metadata)).startsWith("i-");
      assertThat(node.sh("curl -fsS http://10.7.0.2:8080/")).as("a probe").isEqualTo("in-stock\n");
      node.sh("! curl -sS -x 10.7.0.2:3128 http://downloads.example.com/");
      pod.sh(VARIABLES + "! curl -sS http://absent.default.svc/");
      assertThat(lab.errors("")).isEmpty();

      pod.sh("! curl -sS http://10.7.0.1/ && ! curl -sS http://far.default.svc/ && ! " + FETCH);
      pod.sh(VARIABLES + "no_proxy= NO_PROXY= curl -sS http://shop.default.svc/");

      assertThat(lab.errors(""))
          .containsExactlyInAnyOrder(
              "bypass 10.7.0.1",
              "bypass downloads.example.com",
              "unexpected-proxy shop.default.svc");
      assertThat(lab.verify().out()).contains("add the range of 10.200.0.5 to cluster.ranges");

      lab.call("reset", "-d", "{}");
      Files.writeString(
          folder.resolve("scenario.yaml"),
          "{cluster: {ranges: [10.96.0.0/12]}, expect: [{host: shop.default.svc, route: none}]}");
      pod.sh("curl -fsS http://shop.default.svc/; ! curl -sS http://vault.prod.ec2.internal/");
      assertThat(lab.verify().out())
          .contains(
              "UNEXPECTED-CONTACT  shop.default.svc", "did not resolve vault.prod.ec2.internal,");
    }
  }

  @Test
  void podsLogsGiveOneVerdictThatNamesEachFailingPod() throws Exception {
    runPod("good", FETCH);
    runPod("bad", "! " + FETCH + " --noproxy '*'; " + FETCH);
    runPod("idle", "true");
    Files.writeString(
        folder.resolve("cut.log"),
        Files.readString(folder.resolve("good.log")).replaceFirst("\\{\"v\":1,\"seq\":2,", ""));

    Command.Result passing = verify("--journal good.log idle.log --pods pod/good idle");
    Command.Result failing = verify("--journal cut.log bad.log --pods good bad lost");
    Files.writeString(
        folder.resolve("scenario.yaml"),
        "expect: [{host: downloads.example.com, route: proxy, eachClient: true}]");
    Command.Result ofEach = verify("--journal good.log idle.log");

    assertThat(passing.exit()).as(passing.out() + passing.err()).isZero();
    assertThat(failing.exit()).isEqualTo(1);
    assertThat(failing.out())
        .containsPattern("(?s)BYPASS  downloads.example.com.*clients +bad \\(")
        .contains(
            "pod lost has no journal",
            "the journal of pod good goes from entry 1 to 3",
            "3 errors");
    assertThat(ofEach.exit()).isEqualTo(1);
    assertThat(ofEach.out()).contains("was not fetched as expected by idle\n");
  }
}
