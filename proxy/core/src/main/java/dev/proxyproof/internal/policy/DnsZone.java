package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.net.DnsNames;
import dev.proxyproof.internal.net.Hosts;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code network.records}, by normalized name or {@code *.name}. */
public final class DnsZone {
  private static final int MAX_ALIASES = 8;

  private final Map<String, NameRecords> records;

  DnsZone(Map<String, NameRecords> records) {
    this.records = records;
  }

  /** Checks the records as they were written, and normalizes their names. */
  static Map<String, NameRecords> checked(Map<String, NameRecords> written) {
    Map<String, NameRecords> records = new LinkedHashMap<>();
    written.forEach((key, record) -> records.put(name(key, record), record));
    DnsZone zone = new DnsZone(records);
    written.forEach(
        (key, record) -> {
          if (zone.chain(name(key, record)).size() > MAX_ALIASES + 1) {
            throw BadInput.under(
                List.of("records", key),
                "its aliases form a loop, or a chain of more than "
                    + MAX_ALIASES
                    + "; let one lead to a name that is no alias");
          }
        });
    return Collections.unmodifiableMap(records);
  }

  private static String name(String key, NameRecords record) {
    String name = Hosts.normalize(key.strip());
    InetAddress address = Hosts.literal(name);
    if (record.ptr() != null && address != null) {
      return DnsNames.reverse(address);
    }
    if (!DnsNames.fits(name.startsWith("*.") ? name.substring(2) : name)) {
      throw BadInput.under(
          List.of("records", key),
          "a record is a host name or *.name, with at most 63 characters between dots");
    }
    return name;
  }

  public boolean hasExactly(String name) {
    return records.containsKey(name);
  }

  /** The name's own records, or else those of the narrowest wildcard above it. */
  public @Nullable NameRecords find(String name) {
    NameRecords found = records.get(name);
    for (int dot = name.indexOf('.'); found == null && dot >= 0; dot = name.indexOf('.', dot + 1)) {
      found = records.get("*" + name.substring(dot));
    }
    return found;
  }

  /** The name, and each that its aliases lead to. */
  public List<String> chain(String name) {
    List<String> chain = new ArrayList<>(List.of(name));
    NameRecords record = find(name);
    while (record != null && record.cname() != null && chain.size() <= MAX_ALIASES + 1) {
      chain.add(record.cname());
      record = find(record.cname());
    }
    return chain;
  }

  /** The addresses that the records give a name, through any aliases. */
  public List<String> addressesOf(String name) {
    List<String> chain = chain(name);
    NameRecords last = find(chain.get(chain.size() - 1));
    return last == null || last.addresses() == null ? List.of() : last.addresses();
  }

  /** The names that are listed one by one and lead to this address, in order. */
  public List<String> namesOf(String address) {
    return records.keySet().stream()
        .filter(name -> !name.startsWith("*") && addressesOf(name).contains(address))
        .toList();
  }
}
