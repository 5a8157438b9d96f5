package dev.proxyproof.internal.lab;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.dns.SiteNames;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names in a lab's network that are not made up: the proxy's, the scenario's and its clients'.
 */
public final class LabNames {
  private final LabCore lab;
  private volatile Function<String, @Nullable String> leaseNames = address -> null;
  private volatile Supplier<Set<String>> leased = Set::of;
  private volatile @Nullable String onlyClient;
  private volatile List<String> furtherSearch = List.of();

  LabNames(LabCore lab) {
    this.lab = lab;
  }

  /** Takes the clients' names, by address, from a DHCP server too. */
  public void useLeases(Function<String, @Nullable String> names, Supplier<Set<String>> addresses) {
    leaseNames = names;
    leased = addresses;
  }

  /** Adds search domains that the workload has from elsewhere than the scenario. */
  public void alsoSearch(List<String> domains) {
    furtherSearch = domains;
  }

  /** Gives all senders one name, as the lab's only client is the pod around it. */
  public void callEveryClient(String name) {
    onlyClient = name;
  }

  /** The name of the client at a normalized address, or null. */
  public @Nullable String clientAt(String address) {
    if (onlyClient != null) {
      return onlyClient;
    }
    String listed = lab.scenario().network().clientAt(address);
    return listed != null ? listed : leaseNames.apply(address);
  }

  SiteNames seenFrom(LabView from) {
    return new SiteNames() {
      @Override
      public @Nullable List<InetAddress> ofProxy(String name) {
        ProxySettings proxy = lab.scenario().proxy();
        if (name.equals(ProxySettings.LAB_HOST)) {
          return from.proxyAddresses();
        }
        if (!proxy.enabled() || !name.equals(proxy.host())) {
          return null;
        }
        return from.listensAsAtSite(proxy)
            ? from.proxyAddresses()
            : lab.addresses().addressesOf(name);
      }

      @Override
      public boolean cloudHas(String metadataName) {
        return lab.simulators().clouds().hasMetadataAt(metadataName);
      }

      @Override
      public List<HostPattern> mentioned() {
        Scenario scenario = lab.scenario();
        return Stream.of(
                scenario.expect().stream().flatMap(rule -> rule.host().stream()),
                scenario.known().stream().flatMap(known -> known.host().stream()),
                scenario.web().keySet().stream().map(HostPattern::parse),
                scenario.registry().keySet().stream().map(HostPattern::parse),
                scenario.proxy().upstream().stream(),
                scenario.proxy().allow().stream(),
                scenario.proxy().deny().stream())
            .flatMap(patterns -> patterns)
            .toList();
      }

      @Override
      public boolean serves(String name) {
        return lab.services().stream()
            .anyMatch(
                service ->
                    Stream.concat(Stream.of(443), service.ports().stream())
                        .anyMatch(
                            port ->
                                service.serves(new Endpoint(name, port))
                                    && !service.serves(new Endpoint("other." + name, port))));
      }

      @Override
      public List<String> search() {
        return Stream.concat(lab.scenario().network().search().stream(), furtherSearch.stream())
            .toList();
      }

      @Override
      public Map<String, String> clients() {
        Map<String, String> names = new TreeMap<>();
        leased
            .get()
            .forEach(address -> names.compute(address, (key, none) -> leaseNames.apply(key)));
        lab.scenario()
            .network()
            .clients()
            .forEach(
                (name, client) -> client.addresses().forEach(address -> names.put(address, name)));
        return names;
      }
    };
  }
}
