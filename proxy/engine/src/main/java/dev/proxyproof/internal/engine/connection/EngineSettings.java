package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.FaultRule;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.Policy;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.tls.Authorities;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine needs to decide and to answer.
 *
 * @param services asked in order; a host that none serves gets the stand-in 404
 * @param proxyNames the proxy's own names and addresses, for its certificate and to catch loops
 * @param namesOf the names that resolve to an address
 * @param expand expands the placeholders of a template
 */
public record EngineSettings(
    Journal journal,
    NetworkSettings network,
    ProxySettings proxy,
    List<FaultRule> faults,
    List<Service> services,
    Authorities authorities,
    List<String> proxyNames,
    Function<InetAddress, List<String>> namesOf,
    UnaryOperator<String> expand) {

  Policy policy() {
    return new Policy(network, proxy, proxyNames, services);
  }

  /** What the proxy speaks where a client has dialled, or null if the proxy is not there. */
  public @Nullable ProxyProtocol proxyAt(Destination dialled) {
    for (Endpoint each : dialled.possible()) {
      ProxyProtocol protocol = proxy.protocolAt(each);
      if (protocol != null) {
        return protocol;
      }
    }
    return null;
  }

  /** Where a client is going that asks the proxy for this host. Loopback keeps its spelling. */
  Destination destination(Endpoint asked) {
    InetAddress address = Hosts.literal(asked.host());
    return address == null || address.isLoopbackAddress()
        ? Destination.of(asked)
        : Destination.asked(asked, namesOf.apply(address));
  }
}
