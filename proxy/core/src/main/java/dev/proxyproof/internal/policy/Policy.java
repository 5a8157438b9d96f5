package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides on a target, without a socket and before any name is resolved.
 *
 * @param proxyNames the proxy's own names and addresses
 * @param services asked in order; a host that none serves gets the stand-in 404
 */
public record Policy(
    NetworkSettings network, ProxySettings proxy, List<String> proxyNames, List<Service> services) {
  /** What a client asks of the proxy. */
  public enum Access {
    TUNNEL,
    SOCKS,
    HTTP_URL,
    HTTPS_URL
  }

  /**
   * The decision on what a client asks of the proxy.
   *
   * @param user who has logged in, if anyone
   * @param listener where the client reached the proxy, to catch a request for the proxy itself
   */
  public Decision decide(
      Destination destination, @Nullable String user, Access access, InetSocketAddress listener) {
    if (proxy.auth() != null && user == null) {
      return new Decision.Refuse(Rejection.loginRequired("nobody has logged in"));
    }
    Rejection rejection = refusal(destination, access, listener);
    if (rejection == null) {
      return proxy.reachesPrivate() || !isPrivate(destination)
          ? destination(destination, Route.PROXY)
          : new Decision.Refuse(
              new Rejection(
                  502,
                  Outcome.UNREACHABLE,
                  "destination_ip_unroutable",
                  destination.target() + " is private, and the proxy has no route to it",
                  "proxy.reachesPrivate: false",
                  null));
    }
    CannedReply chosen = proxy.metadata().respond();
    if (chosen != null && Hosts.isMetadata(destination.target().host())) {
      return new Decision.RefuseWithReply(
          chosen,
          "the proxy gave its chosen reply to a request for metadata",
          "proxy.metadata.respond");
    }
    return refuse(rejection, destination, access);
  }

  /** A filter shows its page for a host that it forbids, where the client can be shown one. */
  private Decision refuse(Rejection rejection, Destination destination, Access access) {
    BlockPage page = proxy.blockPage();
    String rule = String.valueOf(rejection.rule());
    if (page == null || !rule.matches("proxy\\.(allow|deny|metadata).*")) {
      return new Decision.Refuse(rejection);
    }
    boolean inTunnel = access != Access.HTTP_URL && proxy.intercept().covers(destination);
    if (access == Access.SOCKS && !inTunnel) {
      return new Decision.Refuse(rejection);
    }
    Decision.RefuseWithReply refusal =
        new Decision.RefuseWithReply(
            page.reply(access == Access.TUNNEL && !inTunnel),
            "it got the block page, as " + rejection.text(),
            rule);
    return inTunnel ? new Decision.RefuseInTunnel(refusal) : refusal;
  }

  private boolean isPrivate(Destination destination) {
    return destination.certain().stream()
        .map(Endpoint::host)
        .flatMap(host -> Stream.concat(Stream.of(host), network.zone().addressesOf(host).stream()))
        .anyMatch(host -> !Hosts.isMetadata(host) && AddressGuard.isPrivate(host));
  }

  /**
   * The answer to a request for the PAC file on the proxy's own port, which needs no login;
   * otherwise null.
   */
  public @Nullable Decision pacFile(
      Endpoint target, @Nullable String path, InetSocketAddress listener) {
    return proxy.enabled() && proxy.pac().isAt(path) && isProxy(target, listener)
        ? simulated(Destination.of(PacSettings.WPAD))
        : null;
  }

  private boolean isProxy(Endpoint target, InetSocketAddress listener) {
    return proxy.protocolAt(target) != null
        || (listener.getPort() == target.port()
            && (proxyNames.contains(target.host())
                || Hosts.text(listener.getAddress()).equals(target.host())));
  }

  /**
   * Who answers traffic that was let through. Only the proxy dials real hosts, and only those that
   * no simulator serves.
   */
  public Decision destination(Destination destination, Route route) {
    if (route == Route.DIRECT) {
      return direct(destination);
    }
    Decision.Serve simulated = simulated(destination);
    if (!Hosts.isMetadata(destination.target().host())) {
      List<Endpoint> hosts = destination.certain();
      // The address comes last, and is the better one to dial: a record's name may not be real.
      for (int i = hosts.size() - 1; i >= 0; i--) {
        Endpoint host = hosts.get(i);
        for (HostPattern entry : proxy.upstream()) {
          if (entry.matches(host.host(), host.port())
              && simulated.service().yieldsToUpstream(entry, simulated.host())) {
            return new Decision.Dial(host);
          }
        }
      }
    }
    return simulated;
  }

  /** Who answers a direct connection that was let through. */
  public Decision.Serve direct(Destination destination) {
    Endpoint dialled = destination.dialled();
    for (Service service : services) {
      if (service.takesDirect(dialled)) {
        return new Decision.Serve(service, dialled);
      }
    }
    return simulated(destination);
  }

  /** The lab's own answer. An address that nothing serves is served as the first name that is. */
  public Decision.Serve simulated(Destination destination) {
    for (Endpoint host : destination.possible()) {
      for (Service service : services) {
        if (service.serves(host)) {
          return new Decision.Serve(service, host);
        }
      }
    }
    return new Decision.Serve(StandInService.INSTANCE, destination.target());
  }

  /** The first refusal that applies, in the order that docs/reference/proxy.md gives. */
  private @Nullable Rejection refusal(
      Destination destination, Access access, InetSocketAddress listener) {
    // A real proxy sees only what it is asked for. The name behind an address can refuse, not
    // admit.
    Endpoint target = destination.dialled();
    Endpoint named = destination.target();
    String host = target.host();
    if (access == Access.HTTPS_URL) {
      return Rejection.denied(
              "an https URL was sent to the proxy in the clear; the client must use CONNECT",
              "built in")
          .because(Cause.HTTPS_WITHOUT_CONNECT);
    }
    if (isProxy(target, listener) || isProxy(named, listener)) {
      return Rejection.LOOP;
    }
    if (!proxy.enabled()) {
      return Rejection.denied("this network has no proxy", "proxy: none");
    }
    if (!proxy.offers(access == Access.SOCKS ? ProxyProtocol.SOCKS5 : ProxyProtocol.HTTP)) {
      return Rejection.denied(
          "this network has no " + (access == Access.SOCKS ? "SOCKS" : "HTTP") + " proxy",
          "proxy.socks: " + EnumNames.of(proxy.socks()));
    }
    if (Hosts.isMetadata(named.host())) {
      return proxy.metadata().mode() == ProxySettings.Metadata.Mode.OWN_HOST
          ? null
          : Rejection.denied(
              named.host() + " is a cloud metadata service, which a client must reach directly",
              "proxy.metadata: denied");
    }
    InetAddress literal = Hosts.literal(host);
    if (literal != null && AddressGuard.isNeverDialled(literal)) {
      return AddressGuard.prohibited(host);
    }
    if ((access == Access.TUNNEL || access == Access.SOCKS)
        && !proxy.connectPorts().isEmpty()
        && !proxy.connectPorts().contains(target.port())) {
      return Rejection.denied(
          "CONNECT to port " + target.port() + " is not allowed",
          "proxy.connectPorts: " + proxy.connectPorts());
    }
    for (Endpoint each : named.equals(target) ? List.of(target) : List.of(target, named)) {
      HostPattern denied = HostPattern.first(proxy.deny(), each);
      if (denied != null) {
        return Rejection.denied(each + " is on the deny list", "proxy.deny: " + denied);
      }
    }
    return HostPattern.first(proxy.allow(), target) == null
        ? Rejection.denied(target + " is not on the allow list", "proxy.allow")
        : null;
  }
}
