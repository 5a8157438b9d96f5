package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
    @Key("DNS records of your own, from name to addresses.") Map<String, List<String>> records) {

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
    Map<String, List<String>> normalized = new LinkedHashMap<>();
    records.forEach(
        (name, addresses) -> {
          if (!Hosts.isValid(Hosts.normalize(name))
              || addresses.stream().anyMatch(address -> Hosts.literal(address) == null)) {
            throw BadInput.under(
                List.of("records", name), "a record is a host name with one or more IP addresses");
          }
          normalized.put(Hosts.normalize(name), addresses.stream().map(Hosts::normalize).toList());
        });
    records = Collections.unmodifiableMap(normalized);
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
    return new NetworkSettings(direct, all, dns, metadata, records);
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

  /** The names whose records have this address, in order. */
  public List<String> namesOf(String address) {
    return records.entrySet().stream()
        .filter(record -> record.getValue().contains(address))
        .map(Map.Entry::getKey)
        .toList();
  }
}
