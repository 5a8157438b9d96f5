package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.journal.Outcome;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which real addresses the lab may dial. It is asked after a name has been resolved. */
public final class AddressGuard {

  private static final HostPattern AWS_SERVICES = HostPattern.parse("fd00:ec2::/32");
  private static final HostPattern SIX_TO_FOUR = HostPattern.parse("2002::/16");

  /** IPv6 ranges whose last four bytes are an IPv4 address: compatible, translated and NAT64. */
  private static final List<HostPattern> ENDING_IN_IPV4 =
      Stream.of("::/96", "::ffff:0:0:0/96", "64:ff9b::/32").map(HostPattern::parse).toList();

  private static final List<HostPattern> PRIVATE =
      Stream.of(
              "10.0.0.0/8",
              "172.16.0.0/12",
              "192.168.0.0/16",
              "100.64.0.0/10",
              "fc00::/7",
              "*.svc",
              "*.local")
          .map(HostPattern::parse)
          .toList();

  private AddressGuard() {}

  /** Whether a site's proxy would usually have no way to this host. */
  public static boolean isPrivate(String host) {
    return Hosts.isLoopback(host)
        || PRIVATE.stream().anyMatch(pattern -> pattern.matchesHost(host));
  }

  /**
   * Link-local and metadata addresses, however they are spelled: on a cloud runner they are real.
   */
  static boolean isNeverDialled(InetAddress address) {
    String text = Hosts.text(address);
    if (address.isLinkLocalAddress() || Hosts.isMetadata(text)) {
      return true;
    }
    if (address instanceof Inet4Address) {
      return false;
    }
    int at =
        SIX_TO_FOUR.matchesHost(text)
            ? 2
            : ENDING_IN_IPV4.stream().anyMatch(range -> range.matchesHost(text)) ? 12 : -1;
    return AWS_SERVICES.matchesHost(text)
        || (at >= 0
            && isNeverDialled(Hosts.address(Arrays.copyOfRange(address.getAddress(), at, at + 4))));
  }

  /**
   * Why a target's address may not be dialled, or null.
   *
   * @param listed the entries that permit the dial; a loopback address needs one of its own
   */
  public static @Nullable Rejection check(
      Endpoint target, InetAddress address, List<HostPattern> listed) {
    String text = Hosts.text(address);
    if (isNeverDialled(address)) {
      return prohibited(text);
    }
    if (!address.isLoopbackAddress() && !address.isAnyLocalAddress()) {
      return null;
    }
    for (HostPattern entry : listed) {
      boolean byName = entry.isExact() && entry.matches(target.host(), target.port());
      boolean byAddress =
          (entry.isExact() || entry.host().startsWith("127."))
              && entry.matches(text, target.port());
      if (byName || byAddress) {
        return null;
      }
    }
    return Rejection.denied(
        target + " is on the lab's own machine, and needs an entry of its own", "proxy.upstream");
  }

  static Rejection prohibited(String address) {
    return new Rejection(
        403,
        Outcome.DENIED,
        "destination_ip_prohibited",
        address + " is a link-local or metadata address, which the proxy never dials",
        "built in",
        null);
  }
}
