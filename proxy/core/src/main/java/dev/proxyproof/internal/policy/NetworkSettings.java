package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.DnsNames;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code network}: what happens to traffic that goes around the proxy. */
public record NetworkSettings(
    @Key(value = "What a direct attempt meets. It is recorded in each mode.", otherwise = "blocked")
        Direct direct,
    @Key("Hosts that are served directly all the same, like a VPC endpoint.")
        List<HostPattern> reachable,
    @Key(value = "Which names clients can resolve.", otherwise = "all") Dns dns,
    @Key(
            value = "Whether the metadata addresses answer, or stay silent as they do off a cloud.",
            otherwise = "answers")
        Metadata metadata,
    @Key("DNS records of your own, by name or *.name: addresses, or cname, srv, ptr and txt.")
        Map<String, NameRecords> records,
    @Key("The clients' search domains. Default: none, or lab.test with dhcp.") List<String> search,
    @Key("Hosts that answer NTP. Default: none, or time.lab.test with dhcp.") List<String> time,
    @Key("The machines, by the names that rules and findings use.")
        Map<String, ClientSettings> clients,
    @Key("Lease addresses, under serve --gateway --interface.") @Nullable DhcpSettings dhcp) {
  public static final int NTP_PORT = 123;

  private static final int MAX_LISTED = 6;

  public enum Direct {
    BLOCKED,
    BLACKHOLE,
    OPEN
  }

  public enum Metadata {
    ANSWERS,
    SILENT
  }

  public enum Dns {
    ALL,
    /** Only the proxy, metadata, reachable names and the scenario's records. */
    INTERNAL
  }

  public NetworkSettings {
    records = DnsZone.checked(records);
    clients = ClientSettings.checked(clients);
    search =
        dhcp != null && search.isEmpty()
            ? List.of("lab.test")
            : search.stream().map(name -> DnsNames.checked(name, "search")).distinct().toList();
    time =
        dhcp != null && time.isEmpty()
            ? List.of("time.lab.test")
            : time.stream().map(NetworkSettings::timeServer).distinct().toList();
    if (search.size() > MAX_LISTED || time.size() > MAX_LISTED) {
      throw BadInput.under(
          search.size() > MAX_LISTED ? "search" : "time", "list at most " + MAX_LISTED);
    }
    if (dhcp != null && String.join("..", search).length() > 253) {
      throw BadInput.under("search", "DHCP can send 253 characters of search domains; list fewer");
    }
  }

  private static String timeServer(String written) {
    String host = Hosts.normalize(written.strip());
    if (Hosts.isLoopback(host) || (Hosts.literal(host) == null && !DnsNames.fits(host))) {
      throw BadInput.under(
          "time",
          "a time server is one name or address other than loopback, with no port or wildcard");
    }
    return host;
  }

  /** What a direct attempt meets. An alias does not count, as the client may mean another. */
  public Direct treatment(Destination destination) {
    return treatment(destination.certain());
  }

  /** The same for a connection that has yet to say which of its address's names it means. */
  public Direct treatmentOnArrival(Destination destination) {
    return treatment(destination.possible());
  }

  /** This network with servers of the site's own, which need no proxy. */
  public NetworkSettings alsoReaching(List<Endpoint> servers) {
    if (servers.isEmpty()) {
      return this;
    }
    List<HostPattern> all = new ArrayList<>(reachable);
    servers.forEach(server -> all.add(HostPattern.parse(server.toString())));
    return new NetworkSettings(direct, all, dns, metadata, records, search, time, clients, dhcp);
  }

  /** The setting that stops a direct attempt, for the journal. */
  public String whyBlocked(Destination destination) {
    return Hosts.isMetadata(destination.target().host())
        ? "network.metadata is silent"
        : "network.direct is " + EnumNames.of(direct);
  }

  private Direct treatment(List<Endpoint> hosts) {
    if (hosts.stream().anyMatch(each -> Hosts.isMetadata(each.host()))) {
      return metadata == Metadata.SILENT ? Direct.BLACKHOLE : Direct.OPEN;
    }
    return hosts.stream().anyMatch(each -> HostPattern.first(reachable, each) != null)
        ? Direct.OPEN
        : direct;
  }

  public DnsZone zone() {
    return new DnsZone(records);
  }

  /** The name of the client that is listed with this normalized address, or null. */
  public @Nullable String clientAt(String address) {
    for (Map.Entry<String, ClientSettings> client : clients.entrySet()) {
      if (client.getValue().addresses().contains(address)) {
        return client.getKey();
      }
    }
    return null;
  }
}
