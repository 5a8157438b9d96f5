package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.check.Setting;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.openshift.ignition.GoProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses at which nodes reach each other: the VIPs and the machine network. What the
 * no-proxy list misses of them is reached through the proxy.
 */
record NodeAddresses(String platform, ClusterNetworks networks, GoProxy proxy) {
  /** Elsewhere the installer makes the machine network, or holds the subnets to it. */
  private static final Set<String> ON_SITE =
      Set.of("none", "external", "baremetal", "vsphere", "nutanix", "ovirt");

  private static final Set<String> VIPS_MUST_BE_INSIDE = Set.of("baremetal", "openstack", "ovirt");

  /** Elsewhere the installer finds a missing VIP itself. */
  private static final Set<String> VIPS_COME_IN_PAIRS = Set.of("vsphere", "nutanix", "ovirt");

  /** Gives the first API VIP, if there is one. */
  @Nullable String check(Setting details, Setting machineNetwork) {
    boolean ovirt = platform.equals("ovirt");
    String apiKey = ovirt ? "api_vip" : "apiVIP";
    String ingressKey = ovirt ? "ingress_vip" : "ingressVIP";
    List<Setting> api = vips(details, apiKey);
    List<Setting> ingress = vips(details, ingressKey);
    if (VIPS_COME_IN_PAIRS.contains(platform) && api.isEmpty() != ingress.isEmpty()) {
      details
          .get((api.isEmpty() ? apiKey : ingressKey) + "s")
          .warn("it is missing", "add it; the installer requires both VIPs or neither");
    }
    boolean ownBalancer = details.get("loadBalancer").get("type").textOr("").equals("UserManaged");
    for (Setting vip : ownBalancer ? List.<Setting>of() : ingress) {
      if (api.stream().anyMatch(other -> address(other).equals(address(vip)))) {
        vip.error("it is also the API's VIP", "give the ingress an address of its own");
      }
    }
    List<Setting> all = Stream.concat(api.stream(), ingress.stream()).toList();
    all.forEach(vip -> checkInside(vip, ownBalancer));
    boolean vipsVouch =
        !ownBalancer && !all.isEmpty() && all.stream().allMatch(vip -> !isProxied(address(vip)));
    if (ON_SITE.contains(platform) && !networks.machineGiven() && !vipsVouch && proxiesAny()) {
      machineNetwork.warn(
          "it is not given, so the no-proxy list gets the default "
              + networks.machine().get(0)
              + ", and nodes outside that reach each other through the proxy",
          "set it to the range of the nodes' addresses");
    }
    return api.isEmpty() ? null : api.get(0).text();
  }

  /** The sound ones of a list, or of the single key that it replaced. At most two. */
  private List<Setting> vips(Setting details, String olderKey) {
    Setting list = details.get(olderKey + "s");
    Setting older = details.get(olderKey);
    List<Setting> given = list.items();
    String olderValue = older.textOr("");
    if (!olderValue.isEmpty() && given.isEmpty()) {
      given = List.of(older);
    } else if (!olderValue.isEmpty()
        && given.stream().noneMatch(vip -> olderValue.equals(vip.plain()))) {
      older.error("it is deprecated, and is not among " + olderKey + "s", "remove it");
    }
    List<Setting> sound = new ArrayList<>();
    for (Setting vip : given) {
      if (GoProxy.isAddress(vip.textOr(""))) {
        sound.add(vip);
      } else {
        vip.error(
            "this is not an IP address", "write one address, without a prefix length or a port");
      }
    }
    if (given.size() > 2 || (sound.size() == 2 && isV6(sound.get(0)) == isV6(sound.get(1)))) {
      list.error(
          "there are too many VIPs of one address family",
          "keep one, or an IPv4 and an IPv6 address");
      return sound.stream().limit(1).toList();
    }
    if (given.size() == 1
        && sound.size() == 1
        && networks.isDualStack()
        && !networks.machine().isEmpty()
        && isV6(sound.get(0)) != ClusterNetworks.isV6(networks.machine().get(0))) {
      sound
          .get(0)
          .error(
              "a lone VIP must be of the first machine network's address family",
              "list a VIP of that family too");
    }
    return sound;
  }

  private void checkInside(Setting vip, boolean ownBalancer) {
    String address = address(vip);
    // A machine network that is malformed has its own error.
    if (networks.machine().isEmpty() || isIn(networks.machine(), address)) {
      return;
    }
    String outside =
        address
            + " is outside the "
            + (networks.machineGiven() ? "" : "default ")
            + "machine network "
            + String.join(", ", networks.machine());
    if (VIPS_MUST_BE_INSIDE.contains(platform) && !ownBalancer) {
      vip.error(outside, "correct it, or add its range to networking.machineNetwork");
    } else if (isProxied(address)) {
      vip.warn(
          outside + ", so nodes reach that address through the proxy",
          ownBalancer ? "add it to proxy.noProxy" : "add its range to networking.machineNetwork");
    }
  }

  private boolean proxiesAny() {
    return proxy.isSet() && !proxy.noProxy().equals(List.of("*"));
  }

  private boolean isProxied(String address) {
    return proxiesAny() && !isIn(networks.machine(), address) && !isIn(proxy.noProxy(), address);
  }

  private static boolean isIn(List<String> entries, String address) {
    return entries.stream()
        .filter(entry -> GoProxy.isCidr(entry) || GoProxy.isAddress(entry))
        .anyMatch(entry -> HostPattern.parse(entry).matchesHost(address));
  }

  private static String address(Setting vip) {
    return Hosts.normalize(vip.textOr(""));
  }

  private static boolean isV6(Setting vip) {
    return ClusterNetworks.isV6(address(vip));
  }
}
