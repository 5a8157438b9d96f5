package dev.proxyproof.internal.serve;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a standalone lab listens and what it keeps. A null takes the default, and port 0 any port.
 *
 * @param interfaces those whose routed traffic a gateway captures; empty for all
 * @param pod the name of the pod whose sidecar the lab is
 */
public record ServeOptions(
    Mode mode,
    @Nullable InetAddress bind,
    @Nullable InetAddress advertise,
    int proxyPort,
    @Nullable Integer dnsPort,
    @Nullable InetAddress controlBind,
    @Nullable Integer controlPort,
    List<String> interfaces,
    @Nullable Path state,
    @Nullable Path out,
    @Nullable Path clientFiles,
    @Nullable String pod) {

  public static final int PROXY_PORT = 3128;

  private static final int CONTROL_PORT = 3129;
  ;
  private static final InetAddress ANY = Hosts.address(new byte[4]);

  private static final InetAddress ANY_6 = Hosts.address(new byte[16]);

  /** How the lab sees direct traffic. */
  public enum Mode {
    /** It does not. */
    PLAIN,
    /** Other hosts route through this one. */
    GATEWAY,
    /** The workload shares the lab's network namespace. */
    CONTAINER
  }

  public ServeOptions {
    if (!interfaces.isEmpty() && mode != Mode.GATEWAY) {
      throw new BadInput("--interface says where --gateway captures; add --gateway");
    }
    for (String name : interfaces) {
      // A misspelt one would capture nothing.
      List<String> known = links().stream().map(NetworkInterface::getName).toList();
      if (!known.contains(name) || !name.matches("[\\w.@+-]+")) {
        throw new BadInput(
            "--interface: no '" + name + "' has an address here; " + Spelling.suggest(name, known));
      }
    }
    if (mode == Mode.CONTAINER && (bind != null || advertise != null)) {
      throw new BadInput(
          "with --container the proxy is proxy.lab.test; drop --bind and --advertise");
    }
    if (pod != null && mode != Mode.CONTAINER) {
      throw new BadInput("--pod names the pod that --container captures; add --container");
    }
    boolean besideProxy =
        Objects.equals(dnsPort, proxyPort) || Objects.equals(controlPort, proxyPort);
    if (proxyPort != 0 && besideProxy) {
      throw new BadInput(
          "the proxy has port " + proxyPort + "; give DNS and the control API others");
    }
    if (advertise != null && advertise.isAnyLocalAddress()) {
      throw new BadInput("--advertise is the address that clients dial, so it is no wildcard");
    }
    if (mode == Mode.GATEWAY && bind != null && bind.isLoopbackAddress()) {
      throw new BadInput("a gateway's clients cannot reach loopback; give --bind another address");
    }
  }

  /** Where the proxy and DNS listen. */
  InetAddress listenAddress() {
    // No other pod may use this one's proxy, and so satisfy its rules.
    if (bind != null || mode == Mode.PLAIN || pod != null) {
      return Objects.requireNonNullElse(bind, Hosts.LOOPBACK);
    }
    InetAddress told = advertise != null ? advertise : ownAddresses().get(0);
    return mode == Mode.GATEWAY && told instanceof Inet6Address ? ANY_6 : ANY;
  }

  /** A lab with a proxy port of its own is probably one of several, so it takes any port. */
  InetSocketAddress controlAddress() {
    int usual = proxyPort == PROXY_PORT ? CONTROL_PORT : 0;
    return new InetSocketAddress(
        Objects.requireNonNullElse(controlBind, Hosts.LOOPBACK),
        Objects.requireNonNullElse(controlPort, usual));
  }

  /** The address that clients are told. */
  InetAddress advertised() {
    if (advertise != null) {
      return advertise;
    }
    return listenAddress().isAnyLocalAddress() ? ownAddresses().get(0) : listenAddress();
  }

  /** The address of one family that clients route through, or null when there is none. */
  @Nullable InetAddress advertised(boolean ipv6) {
    InetAddress main = advertised();
    List<InetAddress> beside =
        links().stream()
            .map(link -> link.inetAddresses().toList())
            .filter(addresses -> addresses.contains(main))
            .findFirst()
            .orElse(List.of());
    return Stream.concat(Stream.of(main), beside.stream())
        .filter(address -> !address.isLinkLocalAddress() && address instanceof Inet6Address == ipv6)
        .findFirst()
        .orElse(null);
  }

  /**
   * Where DNS listens, the address for clients first. A wildcard socket would answer from the wrong
   * address on a machine that has several.
   */
  List<InetAddress> dnsAddresses() {
    if (mode == Mode.CONTAINER) {
      return List.of(Hosts.LOOPBACK, Objects.requireNonNull(Hosts.literal("::1")));
    }
    if (!listenAddress().isAnyLocalAddress()) {
      return List.of(listenAddress());
    }
    return ownAddresses().stream()
        .sorted(Comparator.comparing(address -> !address.equals(advertise)))
        .toList();
  }

  /** IPv4 before IPv6, and loopback last. */
  private List<InetAddress> ownAddresses() {
    Stream<InetAddress> outer =
        links().stream()
            .filter(link -> interfaces.isEmpty() || interfaces.contains(link.getName()))
            .flatMap(NetworkInterface::inetAddresses)
            .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
            .sorted(Comparator.comparing(address -> address instanceof Inet6Address));
    return Stream.concat(outer, Stream.of(Hosts.LOOPBACK)).toList();
  }

  /** The interfaces that have an address. */
  private static List<NetworkInterface> links() {
    try {
      return NetworkInterface.networkInterfaces()
          .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
          .toList();
    } catch (SocketException e) {
      return List.of();
    }
  }

  /** Where someone on this machine reaches a listener. */
  static Endpoint dialled(InetAddress bound, int port) {
    return new Endpoint(Hosts.text(bound.isAnyLocalAddress() ? Hosts.LOOPBACK : bound), port);
  }
}
