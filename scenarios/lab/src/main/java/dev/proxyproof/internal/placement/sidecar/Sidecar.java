package dev.proxyproof.internal.placement.sidecar;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.netfilter.CapturePlan;
import dev.proxyproof.internal.placement.netfilter.HostCapture;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The placement of {@code serve --container}, whose workload shares the lab's network namespace.
 */
public final class Sidecar {
  private static final String DOCKER_RESOLVER = "127.0.0.11";
  private static final String MARKED = "meta mark " + CapturePlan.MARK;
  private static final String UNMARKED = "meta mark != " + CapturePlan.MARK;

  private static final long LEAST_GROUP = 10_000;

  /** The groups of images that run as nobody, or as distroless's nonroot. */
  private static final Set<Long> COMMON_GROUPS = Set.of(65_532L, 65_533L, 65_534L);

  private Sidecar() {}

  public static HostCapture open(LabCore lab, int proxyPort, int dnsPort, int controlPort) {
    return capture(lab, PlacementKind.CONTAINER, proxyPort, dnsPort, controlPort, List.of());
  }

  /**
   * @param closedPort a port of the lab's that the workload may not dial
   */
  static HostCapture capture(
      LabCore lab,
      PlacementKind kind,
      int proxyPort,
      int dnsPort,
      @Nullable Integer closedPort,
      List<String> moreBlindSpots) {
    try {
      long group = group();
      lab.names().alsoSearch(ResolvConf.read().eagerSearch());
      List<String> blindSpots =
          new ArrayList<>(
              List.of("Unix sockets mounted into the workload", "processes in group " + group));
      blindSpots.addAll(moreBlindSpots);
      return new HostCapture(
          lab, plan(group, proxyPort, dnsPort, closedPort, resolvers()), kind, blindSpots);
    } catch (IOException e) {
      throw new CannotRun("--container needs Linux, with /proc mounted (" + e + ")", e);
    }
  }

  /**
   * Captures what the other processes in this network namespace send. Connections that the lab
   * opens, which it knows by its group, and answers to those from outside keep their routes.
   *
   * @param resolvers the addresses whose port 53 is to be the lab's DNS
   */
  static CapturePlan plan(
      long group,
      int proxyPort,
      int dnsPort,
      @Nullable Integer closedPort,
      List<InetAddress> resolvers) {
    String own = "ct mark " + (CapturePlan.MARK + 1);
    List<String> redirects = new ArrayList<>(List.of(own + " accept"));
    for (InetAddress resolver : resolvers) {
      redirects.add(
          daddr(resolver) + " meta l4proto { tcp, udp } th dport 53 redirect to :" + dnsPort);
    }
    redirects.add(
        daddr(LabView.IN_NAMESPACE.proxyAddresses().get(0))
            + " tcp dport "
            + proxyPort
            + " redirect");
    String chains =
        CapturePlan.chain(
                "divert",
                "route hook output priority -150",
                "ct direction reply accept",
                "ct state new meta skgid " + group + " " + own.replace("mark", "mark set"),
                own + " accept",
                "meta mark set "
                    + CapturePlan.NO_LAST_RESORT
                    + " fib daddr . mark type local meta mark set 0 accept",
                "meta l4proto igmp meta mark set 0 accept",
                "icmpv6 type { 130-137, 143 } meta mark set 0 accept",
                "meta mark set " + CapturePlan.MARK)
            // Before Docker's own rule for its resolver, which has priority -100.
            + CapturePlan.chain(
                "answer", "nat hook output priority -110", redirects.toArray(String[]::new))
            + CapturePlan.chain(
                "refuse",
                "filter hook output priority 0",
                "ct direction reply accept",
                own + " accept",
                closedPort == null
                    ? ""
                    : UNMARKED + " tcp dport " + closedPort + " reject with tcp reset",
                "ip daddr " + DOCKER_RESOLVER + " reject")
            + CapturePlan.chain(
                "nothing_leaves",
                "filter hook postrouting priority 0",
                "oif != lo " + MARKED + " counter name " + CapturePlan.LOST + " drop");
    return new CapturePlan(
        chains,
        // What the answer chain has redirected keeps its mark.
        List.of("iif != lo", UNMARKED, "ip daddr 127.0.0.0/8", "ip6 daddr ::1"),
        true);
  }

  private static String daddr(InetAddress address) {
    return (address instanceof Inet6Address ? "ip6 daddr " : "ip daddr ") + Hosts.text(address);
  }

  /** The lab's group. Its traffic is not captured, so it must be one that no workload has. */
  private static long group() throws IOException {
    long group =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("Gid:"))
            .mapToLong(line -> Long.parseLong(line.split("\\s+")[1]))
            .findFirst()
            .orElseThrow();
    if (group < LEAST_GROUP || COMMON_GROUPS.contains(group)) {
      throw new CannotRun(
          "--container tells the lab's traffic from the workload's by its group, and "
              + group
              + " is a common one; run the lab in a group of its own, as with --user 0:31280");
    }
    return group;
  }

  private static List<InetAddress> resolvers() {
    return Stream.concat(
            Stream.of(Objects.requireNonNull(Hosts.literal(DOCKER_RESOLVER))),
            ResolvConf.read().nameservers().stream())
        .distinct()
        .toList();
  }
}
