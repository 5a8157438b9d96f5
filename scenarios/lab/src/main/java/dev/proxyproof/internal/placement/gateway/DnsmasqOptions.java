package dev.proxyproof.internal.placement.gateway;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.ClientSettings;
import dev.proxyproof.internal.policy.DhcpSettings;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.PacSettings;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns {@code network.dhcp} into the options of a dnsmasq that does DHCP alone, on one interface.
 */
final class DnsmasqOptions {
  private final NetworkSettings network;
  private final DhcpSettings dhcp;
  private final Link link;
  private final List<String> options = new ArrayList<>();

  /** An interface, with one of its IPv4 addresses. */
  record Link(String name, InetAddress address, int prefix) {
    static List<Link> named(List<String> interfaces) throws SocketException {
      List<Link> links = new ArrayList<>();
      for (String name : interfaces) {
        NetworkInterface found = NetworkInterface.getByName(name);
        for (InterfaceAddress each :
            found == null ? List.<InterfaceAddress>of() : found.getInterfaceAddresses()) {
          if (each.getAddress() instanceof Inet4Address) {
            links.add(new Link(name, each.getAddress(), each.getNetworkPrefixLength()));
          }
        }
      }
      return links;
    }

    boolean holds(InetAddress other) {
      return HostPattern.parse(Hosts.text(address) + "/" + prefix).matchesHost(Hosts.text(other));
    }

    @Override
    public String toString() {
      return name + " has " + Hosts.text(address) + "/" + prefix;
    }
  }

  /** Chooses the link whose subnet holds the range. */
  DnsmasqOptions(NetworkSettings network, DhcpSettings dhcp, List<Link> links) {
    this.network = network;
    this.dhcp = dhcp;
    DhcpSettings.Range range = dhcp.range();
    link =
        links.stream()
            .filter(each -> each.holds(range.first()) && each.holds(range.last()))
            .findFirst()
            .orElseThrow(
                () ->
                    new BadInput(
                        "network.dhcp.range "
                            + range
                            + " is in the subnet of no --interface ("
                            + (links.isEmpty()
                                ? "none has an IPv4 address"
                                : links.stream()
                                    .map(Link::toString)
                                    .collect(Collectors.joining(", ")))
                            + "); change the range, or the interface"));
  }

  Link link() {
    return link;
  }

  /**
   * @param dns where the lab answers on port 53
   * @param time the addresses of the time servers
   * @param wpad whether the network has a PAC file
   */
  List<String> list(List<InetAddress> dns, Collection<InetAddress> time, boolean wpad) {
    options.clear();
    options.addAll(
        List.of(
            "--conf-file=/dev/null",
            "--no-daemon",
            "--log-facility=-",
            "--port=0",
            "--bind-interfaces",
            "--interface=" + link.name(),
            "--except-interface=lo",
            "--dhcp-authoritative",
            "--no-ping",
            "--no-hosts",
            // Firmware and the system that it boots are one machine, whatever they call themselves.
            "--dhcp-ignore-clid",
            "--dhcp-lease-max=65536"));
    add(
        "--dhcp-range=",
        Hosts.text(dhcp.range().first()),
        Hosts.text(dhcp.range().last()),
        dhcp.lease().toSeconds());
    offer("router", ipv4(List.of(link.address())));
    List<String> resolvers = ipv4(dns.contains(link.address()) ? List.of(link.address()) : dns);
    if (resolvers.isEmpty()) {
      throw new BadInput(
          "DHCP's clients need DNS on port 53 of an IPv4 address; drop --dns-port and --bind");
    }
    offer("dns-server", resolvers.subList(0, 1));
    offer("domain-name", network.search().subList(0, 1));
    offer("domain-search", network.search());
    offer("ntp-server", ipv4(time));
    if (wpad) {
      add(
          "--dhcp-option=",
          "252",
          "http://"
              + PacSettings.WPAD.host()
              + "."
              + network.search().get(0)
              + PacSettings.WPAD_PATH);
    }
    network.clients().forEach(this::reserve);
    boot();
    return List.copyOf(options);
  }

  private void reserve(String name, ClientSettings client) {
    String tag = "client" + options.size();
    List<String> addresses =
        client.addresses().stream()
            .filter(each -> link.holds(Objects.requireNonNull(Hosts.literal(each))))
            .toList();
    int unleased = 0;
    if (client.mac() != null) {
      add(
          "--dhcp-host=",
          client.mac(),
          "set:" + tag + (addresses.isEmpty() ? "" : "," + addresses.get(0)));
      add("--dhcp-option=", "tag:" + tag, "12", name);
      unleased = 1;
    }
    // Another machine that leased one of these would pass for this client.
    addresses.stream().skip(unleased).forEach(each -> add("--dhcp-host=", "id:kept-" + each, each));
  }

  private void boot() {
    String file = dhcp.bootFile();
    if (file != null) {
      add("--dhcp-boot=", file);
    }
    if (file != null && file.startsWith("http")) {
      // UEFI's HTTP boot ignores an offer that does not repeat its class.
      add("--dhcp-vendorclass=", "set:uefi", "HTTPClient");
      add("--dhcp-option-force=", "tag:uefi", "60", "HTTPClient");
    }
    Path tftp = dhcp.tftp();
    if (tftp != null) {
      String root = tftp.toAbsolutePath().toString();
      if (!Files.isDirectory(tftp) || root.matches("(?s).*[,\"\\p{Cntrl}].*")) {
        throw new BadInput(
            "network.dhcp.tftp: "
                + Printable.of(root)
                + " is no folder, or has a comma or a quote in its path; name another");
      }
      add("--enable-tftp=", link.name());
      add("--tftp-root=", root);
    }
  }

  private static List<String> ipv4(Collection<InetAddress> addresses) {
    return addresses.stream().filter(Inet4Address.class::isInstance).map(Hosts::text).toList();
  }

  private void offer(String option, List<String> values) {
    if (!values.isEmpty()) {
      add("--dhcp-option=", "option:" + option, String.join(",", values));
    }
  }

  private void add(String option, Object... values) {
    options.add(
        Stream.of(values).map(String::valueOf).collect(Collectors.joining(",", option, "")));
  }
}
