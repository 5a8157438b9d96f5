package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A scenario's {@code cluster}: the real Kubernetes cluster around an injected pod. */
public record ClusterSettings(
    @Key("The ranges of services and pods, to which direct TCP connections pass through.")
        List<HostPattern> ranges,
    @Key(value = "The cluster's DNS domain.", otherwise = "cluster.local") String domain) {

  /** Loopback, link-local addresses, and those that the lab gives to names. */
  private static final List<HostPattern> RESERVED =
      Stream.of("127.0.0.0/8", "169.254.0.0/16", "198.18.0.0/15", "::1", "fe80::/10", "2001:2::/48")
          .map(HostPattern::parse)
          .toList();

  public ClusterSettings {
    for (HostPattern range : ranges) {
      if (Hosts.literal(range.host()) == null || range.port() != 0) {
        throw BadInput.under("ranges", "write an address or a range, such as 10.96.0.0/12");
      }
      for (HostPattern reserved : RESERVED) {
        if (range.overlaps(reserved)) {
          throw BadInput.under(
              "ranges",
              "%s overlaps %s, which never passes through; name only the cluster's own ranges"
                  .formatted(range, reserved));
        }
      }
    }
    domain = Hosts.normalize(domain.strip());
    if (!Hosts.isValid(domain) || Hosts.literal(domain) != null) {
      throw BadInput.under("domain", "write a DNS domain, such as cluster.local");
    }
  }

  /** Whether a normalized address passes through. A metadata address never does. */
  public boolean hasAddress(String address) {
    return !Hosts.isMetadata(address) && ranges.stream().anyMatch(it -> it.matchesHost(address));
  }

  /** Whether a normalized name is the cluster's to resolve. */
  public boolean hasName(String name) {
    return name.endsWith(".svc") || name.endsWith("." + domain);
  }

  /** What a cluster behind a proxy adds to the no-proxy list. */
  public List<String> noProxy() {
    return Stream.concat(Stream.of(".svc", "." + domain), ranges.stream().map(String::valueOf))
        .toList();
  }

  /**
   * The document with the ranges reachable, and a last rule that the cluster is dialled directly.
   */
  Node withImpliedKeys(Node document, Scenario scenario) {
    List<HostPattern> hosts =
        new ArrayList<>(List.of(HostPattern.parse("*.svc"), HostPattern.parse("*." + domain)));
    hosts.addAll(ranges);
    // A rule that an earlier one hides is refused.
    List<HostPattern> judged = new ArrayList<>();
    scenario.rules().stream().filter(Rule::isUnconditional).forEach(it -> judged.add(it.host()));
    List<HostPattern> left = new ArrayList<>();
    for (HostPattern host : hosts) {
      if (judged.stream().noneMatch(earlier -> inFull(earlier).covers(inFull(host)))) {
        judged.add(host);
        left.add(host);
      }
    }
    Node reaching = appended(document, "network.reachable", ranges);
    return left.isEmpty()
        ? reaching
        : appended(
            reaching,
            "expect",
            List.of(Json.object("host", left, "route", "direct", "optional", true)));
  }

  private static Node appended(Node document, String path, List<?> more) {
    Node given = document.at(path);
    List<Object> all =
        new ArrayList<>(
            given instanceof Node.Sequence || given.isNull() ? given.items() : List.of(given));
    all.addAll(more);
    return document.with(path, all);
  }

  /** The remedy for an address of the cluster's that does not pass through. */
  public static String rangeRemedy(String address) {
    return "this is in the cluster; add the range of " + address + " to cluster.ranges";
  }

  /** A normalized name, and for a service its spelling with or without the domain. */
  public List<String> spellings(String name) {
    if (name.endsWith(".svc")) {
      return List.of(name, name + "." + domain);
    }
    return name.endsWith(".svc." + domain)
        ? List.of(name, name.substring(0, name.length() - domain.length() - 1))
        : List.of(name);
  }

  /** The pattern with the domain after .svc, so that two spellings can be compared. */
  HostPattern inFull(HostPattern hosts) {
    return hosts.host().endsWith(".svc")
        ? HostPattern.parse(hosts.toString().replace(hosts.host(), hosts.host() + "." + domain))
        : hosts;
  }
}
