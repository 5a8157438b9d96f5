package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.net.Hosts;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One machine under {@code network.clients}. */
@Shorthand(key = "addresses", list = true)
public record ClientSettings(
    @Key("Every address that it sends from.") List<String> addresses,
    @Key("Its MAC address, by which DHCP gives it this name and its IPv4 address.")
        @Nullable String mac) {
  private static final Pattern NAME = Pattern.compile("[a-z0-9_]([a-z0-9_.-]{0,61}[a-z0-9])?");

  public ClientSettings {
    addresses = addresses.stream().map(address -> Hosts.normalize(address.strip())).toList();
    if (addresses.stream().anyMatch(address -> Hosts.literal(address) == null)) {
      throw BadInput.under(
          "addresses", "give IP addresses, such as 10.7.0.11; a MAC address goes under mac");
    }
    if (mac != null) {
      mac = mac.strip().toLowerCase(Locale.ROOT).replace('-', ':');
      if (!mac.matches("[0-9a-f]{2}(:[0-9a-f]{2}){5}")) {
        throw BadInput.under("mac", "write six pairs of digits, such as 52:54:00:12:34:56");
      }
    }
  }

  /** Whether normalized text can be a client's name. A mistyped address cannot. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches()
        && Hosts.isValid(text)
        && !text.matches("(.*\\.)?\\d+")
        && Hosts.literal(text) == null;
  }

  /** Normalizes the names, and sees that nothing belongs to two clients. */
  static Map<String, ClientSettings> checked(Map<String, ClientSettings> written) {
    Map<String, ClientSettings> clients = new LinkedHashMap<>();
    Map<String, String> owners = new HashMap<>();
    written.forEach(
        (key, client) -> {
          String name = Hosts.normalize(key.strip());
          if (!isName(name)) {
            throw BadInput.under(
                List.of("clients", key),
                "a client's name is a host name of up to 63 characters, such as node-1");
          }
          for (String mark :
              Stream.of(Stream.of(name), client.addresses.stream(), Stream.ofNullable(client.mac))
                  .flatMap(marks -> marks)
                  .distinct()
                  .toList()) {
            String other = owners.putIfAbsent(mark, name);
            if (other != null) {
              throw BadInput.under(
                  List.of("clients", key),
                  "it shares " + mark + " with " + other + "; give each client its own");
            }
          }
          clients.put(name, client);
        });
    return Collections.unmodifiableMap(clients);
  }
}
