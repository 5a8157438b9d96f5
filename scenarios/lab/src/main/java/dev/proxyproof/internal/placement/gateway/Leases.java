package dev.proxyproof.internal.placement.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.ClientSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which machine has which address, and what it is called. A machine keeps the first name that it
 * gave, and no two have the same, so that neither can hide behind a name.
 */
final class Leases {
  private final Path namesFile;
  private final Supplier<Map<String, ClientSettings>> listed;
  private final Map<String, String> macByAddress = new HashMap<>();
  private final Map<String, String> givenByMac = new TreeMap<>();

  /** Reads what earlier runs left in dnsmasq's lease file, and in the lab's own file of names. */
  Leases(Path leaseFile, Path namesFile, Supplier<Map<String, ClientSettings>> listed)
      throws IOException {
    this.namesFile = namesFile;
    this.listed = listed;
    List<String[]> leases = rows(leaseFile, 5);
    leases.forEach(lease -> macByAddress.put(lease[2], lease[1]));
    for (String[] row : rows(namesFile, 2)) {
      if (macByAddress.containsValue(row[0]) && ClientSettings.isName(row[1])) {
        givenByMac.put(row[0], row[1]);
      }
    }
    for (String[] lease : leases) {
      // The lab may have been killed before it heard of the last one.
      add(lease[2], lease[1], lease[3]);
    }
  }

  private static List<String[]> rows(Path file, int columns) throws IOException {
    List<String[]> rows =
        Files.exists(file)
            ? Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().split(" +"))
                .toList()
            : List.of();
    if (rows.stream()
        .anyMatch(row -> row.length != columns || (columns > 2 && Hosts.literal(row[2]) == null))) {
      throw new CannotRun(
          file + " is damaged; restore it from a copy, or delete it to forget its leases");
    }
    return rows;
  }

  /** Notes a lease. The host name is the client's own word, and may be empty. */
  void add(String address, String mac, String hostName) throws IOException {
    macByAddress.values().remove(mac);
    String former = macByAddress.put(address, mac);
    boolean changed = former != null && givenByMac.remove(former) != null;
    String name = Hosts.normalize(hostName);
    if (!givenByMac.containsKey(mac) && ClientSettings.isName(name) && !Hosts.isLoopback(name)) {
      givenByMac.put(mac, givenByMac.containsValue(name) ? distinct(name, mac) : name);
      changed = true;
    }
    if (changed) {
      StringBuilder text = new StringBuilder();
      givenByMac.forEach((key, value) -> text.append(key + " " + value + "\n"));
      PrivateFiles.write(namesFile, text.toString().getBytes(UTF_8));
    }
  }

  /** The scenario's name for the machine at this address, or else its own; null without either. */
  @Nullable String nameAt(String address) {
    String mac = macByAddress.get(address);
    if (mac == null) {
      return null;
    }
    Map<String, ClientSettings> clients = listed.get();
    for (Map.Entry<String, ClientSettings> client : clients.entrySet()) {
      if (mac.equals(client.getValue().mac())) {
        return client.getKey();
      }
    }
    String given = givenByMac.get(mac);
    ClientSettings namesake = given == null ? null : clients.get(given);
    boolean another =
        namesake != null
            && (namesake.mac() != null
                || namesake.addresses().stream().anyMatch(each -> !each.contains(":")));
    return given != null && another ? distinct(given, mac) : given;
  }

  Map<String, String> macByAddress() {
    return Map.copyOf(macByAddress);
  }

  Set<String> addresses() {
    return Set.copyOf(macByAddress.keySet());
  }

  private static String distinct(String name, String mac) {
    String digits = mac.replaceAll("[^0-9a-f]", "");
    return name.substring(0, Math.min(50, name.length()))
        + "-"
        + digits.substring(Math.max(0, digits.length() - 12));
  }
}
