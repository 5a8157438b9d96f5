package dev.proxyproof.internal.serve;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.DnsListener;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.gateway.BridgeFilter;
import dev.proxyproof.internal.placement.gateway.DhcpServer;
import dev.proxyproof.internal.placement.gateway.Gateway;
import dev.proxyproof.internal.placement.netfilter.HostCapture;
import dev.proxyproof.internal.placement.sidecar.PodSidecar;
import dev.proxyproof.internal.placement.sidecar.Sidecar;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.serve.control.ControlServer;
import dev.proxyproof.internal.serve.control.ControlledLab;
import dev.proxyproof.internal.serve.control.Token;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A standalone lab's ports, and its capture. The proxy and the API answer once it is open. */
final class ServeListeners implements AutoCloseable {
  private static final int DNS_PORT = 53;

  private final LabCore core;
  private final ServeOptions options;
  private final Closer listeners = new Closer();
  private final ControlServer control;
  private final Socket proxyPort;
  private final InetSocketAddress proxyAddress;
  private final int dnsPort;
  private final Placement placement;
  private final DhcpServer dhcp;
  private final BridgeFilter bridges = new BridgeFilter();
  private @Nullable Channel proxy;
  private @Nullable Channel socks;

  /** Takes the ports, and gives the lab the view that follows from them. */
  ServeListeners(
      LabCore core,
      ServeOptions options,
      Token token,
      Path clientFiles,
      Path leases,
      Closer closer) {
    this.core = core;
    this.options = options;
    closer.add(listeners);
    proxyPort = listeners.add(reserveProxyPort());
    proxyAddress = new InetSocketAddress(options.listenAddress(), proxyPort.getLocalPort());
    control = closer.add(bindControl(token));
    core.engine().forbidPort(control.port());
    LabView from =
        options.mode() == ServeOptions.Mode.CONTAINER
            ? LabView.IN_NAMESPACE
            : LabView.at(options.advertised(), proxyAddress.getPort());
    Endpoint url = new Endpoint(from.proxy().host(), proxyAddress.getPort());
    core.view(new LabView(url, from.proxyAddresses(), clientFiles.toString(), from.socksPort()));
    dnsPort = startDns();
    placement =
        listeners.add(
            switch (options.mode()) {
              case PLAIN ->
                  Placement.proxyOnly(
                      PlacementKind.STANDALONE,
                      "all direct traffic, as the lab is not its clients' gateway");
              case GATEWAY -> Gateway.open(core, options.interfaces());
              case CONTAINER ->
                  options.pod() == null
                      ? Sidecar.open(core, proxyAddress.getPort(), dnsPort, control.port())
                      : PodSidecar.open(
                          core, options.pod(), proxyAddress.getPort(), dnsPort, listeners);
            });
    if (options.mode() == ServeOptions.Mode.GATEWAY) {
      try {
        listeners.add(bridges).stopFiltering(Namespace.own(), options.interfaces());
      } catch (IOException e) {
        throw new CannotRun(
            "this machine's bridges cannot be listed (" + e.getMessage() + "); install iproute2",
            e);
      }
    }
    dhcp =
        listeners.add(
            new DhcpServer(
                core,
                options.interfaces(),
                dnsPort == DNS_PORT ? options.dnsAddresses() : List.of(),
                leases));
    matchDhcp();
  }

  /** A container has its address already, as the workload of {@code run} has. */
  private void matchDhcp() {
    if (options.mode() != ServeOptions.Mode.CONTAINER) {
      dhcp.matchScenario();
    }
  }

  /** Refuses a scenario that cannot be served here, before any of it applies. */
  void check(Scenario next) {
    if (options.mode() != ServeOptions.Mode.CONTAINER) {
      dhcp.check(next.network());
    }
  }

  DhcpServer dhcp() {
    return dhcp;
  }

  private Socket reserveProxyPort() {
    ProxySettings settings = core.scenario().proxy();
    // In a container the site's address is captured, whatever its port.
    int port =
        settings.address() != null
                && settings.offers(ProxyProtocol.HTTP)
                && options.proxyPort() == ServeOptions.PROXY_PORT
                && options.mode() != ServeOptions.Mode.CONTAINER
            ? settings.address().endpoint().port()
            : options.proxyPort();
    InetSocketAddress address = new InetSocketAddress(options.listenAddress(), port);
    try {
      return ListenPorts.reserve(address);
    } catch (IOException e) {
      throw ListenPorts.refused("the proxy", address, "--proxy-port", "--bind", e);
    }
  }

  private ControlServer bindControl(Token token) {
    InetSocketAddress address = options.controlAddress();
    try {
      return new ControlServer(address, token);
    } catch (IOException e) {
      throw ListenPorts.refused("the control API", address, "--control-port", "--control-bind", e);
    }
  }

  /** A gateway's clients can ask no other port than 53, so there it has no second choice. */
  private int startDns() {
    Integer asked = options.dnsPort();
    int port = Objects.requireNonNullElse(asked, DNS_PORT);
    InetSocketAddress main = new InetSocketAddress(options.dnsAddresses().get(0), port);
    try {
      try {
        return startDns(port);
      } catch (IOException e) {
        if (asked != null || options.mode() == ServeOptions.Mode.GATEWAY) {
          throw e;
        }
        return startDns(0);
      }
    } catch (IOException e) {
      throw ListenPorts.refused("DNS", main, "--dns-port", "--bind", e);
    }
  }

  private int startDns(int wanted) throws IOException {
    List<InetAddress> addresses = options.dnsAddresses();
    int port = listenForDns(addresses.get(0), wanted);
    for (InetAddress further : addresses.subList(1, addresses.size())) {
      try {
        listenForDns(further, port);
      } catch (IOException e) {
        // The machine's own resolver often has one of them, and no client is told of these.
        System.getLogger("dev.proxyproof")
            .log(System.Logger.Level.DEBUG, "no DNS on " + further, e);
      }
    }
    return port;
  }

  private int listenForDns(InetAddress address, int port) throws IOException {
    InetSocketAddress at = new InetSocketAddress(address, port);
    return listeners.add(DnsListener.start(core, Namespace.own(), core.view(), at)).port();
  }

  Placement placement() {
    return placement;
  }

  /** Lets clients in. The lab must be recording. */
  void open(ControlledLab lab) {
    dhcp.record();
    listeners.add(this::closeProxy);
    listeners.add(this::closeSocks);
    matchScenario();
    if (placement instanceof HostCapture capture && options.mode() == ServeOptions.Mode.CONTAINER) {
      // A workload that outlives the lab would otherwise leave by the container's interface.
      capture.keepRules();
    }
    control.start(lab);
  }

  /** Each of the proxy's ports is open while the scenario has it. */
  synchronized void matchScenario() {
    matchDhcp();
    try {
      if (!core.scenario().proxy().enabled()) {
        closeProxy();
      } else if (proxy == null) {
        proxyPort.close();
        proxy = core.engine().listen(Ingress.PROXY, proxyAddress);
      }
      if (!core.scenario().proxy().offers(ProxyProtocol.SOCKS5)) {
        closeSocks();
      } else if (socks == null) {
        socks = listenForSocks();
        core.view(core.view().withSocksPort(((InetSocketAddress) socks.localAddress()).getPort()));
      }
    } catch (IOException e) {
      throw ListenPorts.refused("the proxy", proxyAddress, "--proxy-port", "--bind", e);
    }
  }

  /** Takes any port where its own is not to be had. Clients are told which. */
  private Channel listenForSocks() throws IOException {
    InetAddress address = proxyAddress.getAddress();
    try {
      return core.engine()
          .listen(
              Ingress.SOCKS, new InetSocketAddress(address, core.scenario().proxy().socksPort()));
    } catch (IOException e) {
      return core.engine().listen(Ingress.SOCKS, new InetSocketAddress(address, 0));
    }
  }

  private synchronized void closeSocks() {
    if (socks != null) {
      socks.close().awaitUninterruptibly();
      socks = null;
    }
  }

  private synchronized void closeProxy() {
    if (proxy != null) {
      proxy.close().awaitUninterruptibly();
      proxy = null;
    }
  }

  Endpoint control() {
    return ServeOptions.dialled(options.controlAddress().getAddress(), control.port());
  }

  Endpoint dns() {
    return ServeOptions.dialled(options.dnsAddresses().get(0), dnsPort);
  }

  String captureSummary() {
    return switch (options.mode()) {
      case PLAIN ->
          "off, so a bypass would not show, and metadata calls reach the real network; --gateway captures direct traffic";
      case GATEWAY ->
          "on, for the hosts that route through this one"
              + (bridges.changed() ? "; br_netfilter is off until the lab ends" : "");
      case CONTAINER -> "on, for all else in this network namespace";
    };
  }

  /** What puts a client behind the gateway, where DHCP does not. */
  List<String> clientCommands() {
    if (options.mode() != ServeOptions.Mode.GATEWAY || dhcp.summary() != null) {
      return List.of();
    }
    return List.of(
        defaultRoute("ip", false),
        defaultRoute("ip -6", true),
        "echo nameserver " + dns().host() + " > /etc/resolv.conf");
  }

  /** A family that this machine cannot route is closed, or it would leave by another router. */
  private String defaultRoute(String ip, boolean ipv6) {
    InetAddress via = options.advertised(ipv6);
    return ip
        + " route replace "
        + (via == null ? "unreachable default" : "default via " + Hosts.text(via))
        + (ipv6 ? " metric 1" : "");
  }

  /** Closes all but the control API, and removes the capture rules. */
  @Override
  public void close() {
    listeners.close();
  }
}
