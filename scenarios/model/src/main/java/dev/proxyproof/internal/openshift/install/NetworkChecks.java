package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.check.Setting;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.openshift.ignition.GoProxy;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code networking} section, with the older spellings that the installer converts. */
final class NetworkChecks {
  private static final int MAX_RANGES = 1000;

  /** OVN's transit, masquerade and IPv6 join subnets, which an install config cannot move. */
  private static final List<String> OVN_RANGES =
      List.of("100.88.0.0/16", "169.254.0.0/17", "fd98::/64", "fd97::/64", "fd69::/112");

  private static final Set<String> WITHOUT_IPV6 =
      Set.of("aws", "azure", "gcp", "ibmcloud", "powervs");
  private static final Set<String> IPV4_FIRST = Set.of("none", "external", "nutanix", "ovirt");

  /**
   * @param at null for a range that the file leaves at its default
   */
  private record Range(String kind, String cidr, HostPattern pattern, @Nullable Setting at) {
    Range(String kind, String cidr, @Nullable Setting at) {
      this(kind, cidr, HostPattern.parse(cidr), at);
    }

    int prefix() {
      return Integer.parseInt(cidr.substring(cidr.indexOf('/') + 1));
    }

    boolean isV6() {
      return ClusterNetworks.isV6(cidr);
    }

    String name() {
      return (at == null ? "the default " : "the ") + kind + " network " + cidr;
    }
  }

  private final Setting networking;
  private final boolean ovn;
  private final List<Range> ranges = new ArrayList<>();
  private boolean sound = true;
  private long nodeLimit;

  private NetworkChecks(Setting networking) {
    this.networking = networking;
    ovn =
        networking
            .get("networkType")
            .textOr(networking.get("type").textOr("OVNKubernetes"))
            .equalsIgnoreCase("OVNKubernetes");
  }

  static ClusterNetworks read(Setting networking, String platform) {
    networking.knownKeys(
        "networkType",
        "machineNetwork",
        "clusterNetwork",
        "serviceNetwork",
        "clusterNetworkMTU",
        "ovnKubernetesConfig",
        "type",
        "machineCIDR",
        "clusterNetworks",
        "serviceCIDR");
    return new NetworkChecks(networking).read(platform);
  }

  private ClusterNetworks read(String platform) {
    List<Setting> machines = orOlder(cidrs(items("machineNetwork")), networking.get("machineCIDR"));
    addAll("machine", machines, "10.0.0.0/16");
    addAll(
        "service",
        orOlder(items("serviceNetwork"), networking.get("serviceCIDR")),
        "172.30.0.0/16");
    List<Setting> clusters = items("clusterNetwork");
    readClusters(clusters.isEmpty() ? items("clusterNetworks") : clusters);
    boolean joinGiven = readJoin(networking.get("ovnKubernetesConfig"));
    if (ovn) {
      OVN_RANGES.forEach(cidr -> ranges.add(new Range("OVN internal", cidr, null)));
      if (!joinGiven) {
        ranges.add(new Range("OVN join", ClusterNetworks.DEFAULT_JOIN, null));
      }
    }
    ClusterNetworks networks =
        new ClusterNetworks(
            texts("machine"),
            texts("service"),
            texts("cluster"),
            joinGiven ? texts("OVN join") : List.of(),
            ovn && !joinGiven,
            !machines.isEmpty() || isNoList(networking.get("machineNetwork")));
    checkOverlaps();
    if (sound) {
      checkFamilies(networks.isDualStack());
      checkIpv6(platform, networks.isDualStack());
    }
    return networks;
  }

  private static boolean isNoList(Setting setting) {
    return setting.isPresent() && !(setting.plain() instanceof List);
  }

  private List<Setting> items(String key) {
    Setting list = networking.get(key);
    List<Setting> items = list.items();
    if (items.size() > MAX_RANGES) {
      list.error("it is above proxyproof's limit of " + MAX_RANGES + " ranges", "join them");
      return items.subList(0, MAX_RANGES);
    }
    return items;
  }

  private static List<Setting> cidrs(List<Setting> entries) {
    return entries.stream().map(entry -> entry.get("cidr")).toList();
  }

  private static List<Setting> orOlder(List<Setting> current, Setting older) {
    return current.isEmpty() && older.isPresent() ? List.of(older) : current;
  }

  private void addAll(String kind, List<Setting> given, String otherwise) {
    given.forEach(setting -> add(kind, setting));
    if (given.isEmpty()) {
      ranges.add(new Range(kind, otherwise, null));
    }
  }

  /** Null for a value that is no network. */
  private @Nullable Range add(String kind, Setting at) {
    String cidr = at.textOr("");
    if (!GoProxy.isCidr(cidr)) {
      return refuse(
          at, "this is not a CIDR", "write an address and a prefix length, such as 10.0.0.0/16");
    }
    Range range = new Range(kind, cidr, at);
    InetAddress address = Objects.requireNonNull(Hosts.literal(range.pattern().host()));
    byte[] base = address.getAddress();
    for (int bit = range.prefix(); bit < base.length * 8; bit++) {
      base[bit / 8] &= (byte) ~(0x80 >> (bit % 8));
    }
    if (address.isAnyLocalAddress()) {
      return refuse(at, "address must be specified", "write the network's own range");
    }
    if (!Hosts.address(base).equals(address)) {
      return refuse(
          at,
          "invalid network address: " + cidr + " has host bits set",
          "write " + Hosts.text(Hosts.address(base)) + "/" + range.prefix());
    }
    if (kind.equals("service") && range.prefix() < (range.isV6() ? 108 : 12)) {
      return refuse(
          at,
          "the service network is too large",
          range.isV6() ? "use a /112" : "use a /16, or at most a /12");
    }
    ranges.add(range);
    return range;
  }

  private @Nullable Range refuse(Setting at, String cause, String remedy) {
    at.error(cause, remedy);
    sound = false;
    return null;
  }

  private void readClusters(List<Setting> entries) {
    if (entries.isEmpty()) {
      ranges.add(new Range("cluster", "10.128.0.0/14", null));
      nodeLimit = 1 << (23 - 14);
    }
    int shared = 0;
    for (Setting entry : entries) {
      Range range = add("cluster", entry.get("cidr"));
      if (range == null) {
        continue;
      }
      Setting at = entry.get("hostPrefix");
      int prefix = hostPrefix(entry, range);
      if (prefix == 0) {
        if (ovn && (!at.isPresent() || at.textOr("").equals("0"))) {
          at.warn("it is missing", "add it, usually as " + (range.isV6() ? 64 : 23));
        }
      } else if (prefix < range.prefix()) {
        at.error(
            "a node's subnet, /" + prefix + ", is larger than " + range.cidr(),
            "raise hostPrefix, or widen the range");
      } else if (range.isV6()) {
        if (prefix != 64) {
          at.error("it must be 64 for an IPv6 network", "write 64");
        }
      } else if (shared != 0 && prefix != shared) {
        at.error("it must be the same for all IPv4 networks", "write " + shared);
      } else {
        shared = prefix;
        nodeLimit += 1L << Math.min(prefix - range.prefix(), 32);
      }
    }
  }

  /** 0 where none is given. */
  private static int hostPrefix(Setting entry, Range range) {
    int prefix = Objects.requireNonNullElse(entry.get("hostPrefix").integer(), 0);
    int older = Objects.requireNonNullElse(entry.get("hostSubnetLength").integer(), 0);
    return prefix != 0 || older == 0 ? prefix : (range.isV6() ? 128 : 32) - older;
  }

  /** Whether the file moves OVN's join subnet. */
  private boolean readJoin(Setting config) {
    if (config.isPresent() && !ovn) {
      config.error("it needs the networkType OVNKubernetes", "remove it, or change the type");
    }
    Setting at = config.get("ipv4").get("internalJoinSubnet");
    Range join = at.isPresent() ? add("OVN join", at) : null;
    // The network, its gateway and its broadcast take three addresses.
    if (join != null && !join.isV6() && nodeLimit >= (1L << (32 - join.prefix())) - 3) {
      at.error(
          "it is too small for the " + nodeLimit + " nodes that the cluster network allows",
          "widen it, such as to a /16");
    }
    return at.isPresent();
  }

  private void checkOverlaps() {
    for (int i = 0; i < ranges.size(); i++) {
      Range later = ranges.get(i);
      for (Range earlier : ranges.subList(0, i)) {
        boolean bothOvn = later.kind().startsWith("OVN") && earlier.kind().startsWith("OVN");
        if (!bothOvn && later.pattern().overlaps(earlier.pattern())) {
          Range written = later.at() != null ? later : earlier;
          Range other = later.at() != null ? earlier : later;
          Objects.requireNonNullElse(written.at(), networking)
              .error(written.cidr() + " overlaps " + other.name(), overlapRemedy(other));
          break;
        }
      }
    }
  }

  private static String overlapRemedy(Range other) {
    if (other.at() != null) {
      return "move one of them";
    }
    return switch (other.kind()) {
      case "OVN internal" -> "move it";
      case "OVN join" -> "move it, or set networking.ovnKubernetesConfig.ipv4.internalJoinSubnet";
      default -> "move it, or set networking." + other.kind() + "Network";
    };
  }

  /** The service networks decide which address families the cluster has. */
  private void checkFamilies(boolean dualStack) {
    List<String> services = texts("service");
    if (services.size() > (dualStack ? 2 : 1)
        && !services.stream().allMatch(ClusterNetworks::isV6)) {
      networking
          .get("serviceNetwork")
          .error("there are too many service networks", "keep one for each address family");
    }
    for (String kind : dualStack ? List.of("machine", "cluster") : List.<String>of()) {
      if (texts(kind).stream().map(ClusterNetworks::isV6).distinct().count() < 2) {
        networking
            .get(kind + "Network")
            .error(
                "a dual-stack cluster needs an IPv4 and an IPv6 network here",
                "list one of each, or keep one family in serviceNetwork");
      }
    }
  }

  /** Only warnings, since each release allows IPv6 in more places. */
  private void checkIpv6(String platform, boolean dualStack) {
    if (WITHOUT_IPV6.contains(platform)
        && texts("service").stream().anyMatch(ClusterNetworks::isV6)) {
      networking
          .get("serviceNetwork")
          .warn(
              "the installer of OpenShift 4.19 refuses IPv6 on " + platform,
              "keep the IPv4 networks, unless your release allows more");
    } else if (dualStack && IPV4_FIRST.contains(platform)) {
      for (String kind : List.of("machine", "service", "cluster")) {
        if (ClusterNetworks.isV6(texts(kind).get(0))) {
          networking
              .get(kind + "Network")
              .warn(
                  "the installer of OpenShift 4.19 refuses IPv6 before IPv4 on the platform "
                      + platform,
                  "list the IPv4 network first");
        }
      }
    }
  }

  private List<String> texts(String kind) {
    return ranges.stream().filter(range -> range.kind().equals(kind)).map(Range::cidr).toList();
  }
}
