package dev.proxyproof.internal.placement.sidecar;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.netfilter.HostCapture;
import dev.proxyproof.internal.scenario.ClusterSettings;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The placement of {@code serve --pod}: a {@link Sidecar} that lets its cluster through. */
public final class PodSidecar {
  private static final int DNS_PORT = 53;

  private PodSidecar() {}

  /**
   * Opens the capture, which the caller closes.
   *
   * @param closer takes what else must be closed
   */
  public static HostCapture open(
      LabCore lab, String pod, int proxyPort, int dnsPort, Closer closer) {
    ResolvConf conf = ResolvConf.read();
    ClusterSettings cluster = cluster(lab.scenario().cluster(), conf);
    lab.names().callEveryClient(pod);
    lab.serveFirst(new ClusterRelay(cluster));
    ClusterNames names =
        new ClusterNames(
            lab,
            cluster,
            clusterServers(cluster, conf),
            new InetSocketAddress(Hosts.LOOPBACK, dnsPort),
            conf.search());
    DnsRelay dns;
    try {
      dns = closer.add(new DnsRelay(loopbacks(conf), names));
    } catch (IOException e) {
      throw new CannotRun("the pod's DNS cannot listen on loopback (" + e + "); start it again", e);
    }
    // kubectl port-forward dials the control API from within the namespace, so that port stays
    // open.
    return Sidecar.capture(
        lab,
        PlacementKind.POD,
        proxyPort,
        dns.port(),
        null,
        List.of(
            "image pulls, and init containers that ran before the lab",
            "packet sockets, and what a mesh or a container with NET_ADMIN reroutes",
            "what services in the cluster fetch for the pod"));
  }

  /** Tells remedies of the API server, which clients dial by an address that the kubelet gives. */
  public static void advise(LabCore lab) {
    String api = Hosts.normalize(System.getenv().getOrDefault("KUBERNETES_SERVICE_HOST", ""));
    ClusterSettings cluster = lab.scenario().cluster();
    if (Hosts.literal(api) != null && (cluster == null || !cluster.hasAddress(api))) {
      ClusterNames.adviseRange(lab, api, api);
    }
  }

  static ClusterSettings cluster(@Nullable ClusterSettings given, ResolvConf conf) {
    String domain = conf.clusterDomain();
    if (given == null) {
      return new ClusterSettings(List.of(), Objects.requireNonNullElse(domain, "cluster.local"));
    }
    if (domain != null && !domain.equals(given.domain())) {
      throw new CannotRun(
          "this cluster's domain is not %s; set cluster.domain: %s, and inject again"
              .formatted(given.domain(), domain));
    }
    return given;
  }

  /** A pod whose DNS policy names other servers has no cluster DNS, with the lab as without it. */
  static List<InetSocketAddress> clusterServers(ClusterSettings cluster, ResolvConf conf) {
    List<InetAddress> named =
        conf.nameservers().stream()
            .filter(each -> conf.clusterDomain() != null || cluster.hasAddress(Hosts.text(each)))
            .toList();
    List<InetSocketAddress> servers =
        named.stream()
            .filter(each -> !Hosts.isMetadata(Hosts.text(each)))
            .map(each -> new InetSocketAddress(each, DNS_PORT))
            .toList();
    if (servers.isEmpty() && !named.isEmpty() && !cluster.ranges().isEmpty()) {
      throw new CannotRun(
          "this pod's DNS server is the node's metadata service, which the lab never dials;"
              + " name the cluster's DNS service in the pod's dnsConfig, with dnsPolicy: None");
    }
    return servers;
  }

  /** A redirected query arrives at the loopback address of its own family. */
  private static List<InetAddress> loopbacks(ResolvConf conf) {
    return conf.nameservers().stream().anyMatch(Inet6Address.class::isInstance)
        ? List.of(Hosts.LOOPBACK, Objects.requireNonNull(Hosts.literal("::1")))
        : List.of(Hosts.LOOPBACK);
  }
}
