package dev.proxyproof.internal.lab;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.PacSettings;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.simulator.dns.Resolver;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lab as its workload sees it, which differs by placement.
 *
 * @param proxy the host and port in the proxy's URL
 * @param proxyAddresses what {@code proxy.lab.test} resolves to
 * @param filesAt where the workload finds {@link LabCore#files}; null when it is the same place
 * @param socksPort where SOCKS listens, on the same host
 */
public record LabView(
    Endpoint proxy, List<InetAddress> proxyAddresses, @Nullable String filesAt, int socksPort) {
  /** In a network namespace whose every address is the lab's. */
  public static final LabView IN_NAMESPACE =
      new LabView(
          new Endpoint(Resolver.PROXY_HOST, 3128),
          List.of(Hosts.address(new byte[] {(byte) 198, 18, 0, 1})),
          null,
          ProxySettings.SOCKS_PORT);

  /** For clients that reach the proxy at a real address and port. */
  public static LabView at(InetAddress address, int port) {
    return new LabView(
        new Endpoint(Hosts.text(address), port), List.of(address), null, ProxySettings.SOCKS_PORT);
  }

  public LabView withSocksPort(int port) {
    return new LabView(proxy, proxyAddresses, filesAt, port);
  }

  /**
   * Where the workload is told to find one of the proxy's ports: at the site's address, if every
   * address is the lab's.
   */
  public Endpoint told(ProxySettings settings, ProxyProtocol protocol) {

    if (protocol == ProxyProtocol.SOCKS5) {
      return isInNamespace()
          ? new Endpoint(settings.host(), settings.socksPort())
          : new Endpoint(proxy.host(), socksPort);
    }
    return isInNamespace() && settings.address() != null ? settings.address().endpoint() : proxy;
  }

  public String pacUrl() {
    return isInNamespace()
        ? "http://" + PacSettings.WPAD.host() + PacSettings.WPAD_PATH
        : "http://" + proxy + PacSettings.PROXY_PATH;
  }

  private boolean isInNamespace() {
    return proxy.host().equals(ProxySettings.LAB_HOST);
  }

  /**
   * Whether the lab has a socket on the port that the scenario gives its proxy, so that it need not
   * capture those connections.
   */
  boolean listensAsAtSite(ProxySettings settings) {
    return settings.offers(ProxyProtocol.HTTP)
        ? settings.address() != null && settings.address().endpoint().port() == proxy.port()
        : settings.socksPort() == socksPort;
  }
}
