package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.net.DnsNames;
import dev.proxyproof.internal.net.Hosts;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The DNS records of one name under {@code network.records}.
 *
 * @param addresses null leaves them to the lab, and an empty list says that the name has none
 */
@Shorthand(key = "addresses", list = true)
public record NameRecords(
    @Key(value = "Its IPv4 and IPv6 addresses.", optional = true) @Nullable List<String> addresses,
    @Key("The name that it is an alias of.") @Nullable String cname,
    @Key("The servers of the service that it names.") List<Srv> srv,
    @Key("The name of the address that stands as the key.") @Nullable String ptr,
    @Key("Its texts, one record each.") List<String> txt) {
  private static final int MAX_TEXT_BYTES = 4096;

  public record Srv(
      @Key(value = "The server's name.", required = true) String target,
      @Key(value = "Its port.", required = true) int port,
      @Key("Clients try the lowest first.") int priority,
      @Key("Its share among those of one priority.") int weight) {
    public Srv {
      target = DnsNames.checked(target, "target");
      if (IntStream.of(port, priority, weight).anyMatch(number -> number < 0 || number > 65535)) {
        throw new BadInput("port, priority and weight are numbers from 0 to 65535");
      }
    }
  }

  public NameRecords {
    boolean others = addresses != null || !srv.isEmpty() || ptr != null || !txt.isEmpty();
    if (cname == null && !others) {
      throw new BadInput(
          "a record is a host name with one or more IP addresses, or with cname, srv, ptr or txt");
    }
    if (cname != null && others) {
      throw BadInput.under(
          "cname", "an alias has no other records; give them to the name that it leads to");
    }
    if (addresses != null) {
      addresses = addresses.stream().map(address -> Hosts.normalize(address.strip())).toList();
      if (addresses.stream().anyMatch(address -> Hosts.literal(address) == null)) {
        throw new BadInput(
            "a record is a host name with one or more IP addresses; for an alias, write {cname: NAME}");
      }
    }
    if (txt.stream()
        .anyMatch(text -> text.getBytes(StandardCharsets.UTF_8).length > MAX_TEXT_BYTES)) {
      throw BadInput.under(
          "txt", "a text has at most " + MAX_TEXT_BYTES + " bytes; split it into several");
    }
    cname = cname == null ? null : DnsNames.checked(cname, "cname");
    ptr = ptr == null ? null : DnsNames.checked(ptr, "ptr");
  }
}
