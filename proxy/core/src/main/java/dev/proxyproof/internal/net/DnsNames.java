package dev.proxyproof.internal.net;

import dev.proxyproof.internal.base.BadInput;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What DNS itself demands of names. */
public final class DnsNames {
  private static final int MAX_LABEL = 63;

  /** RFC 6761 and RFC 7686 keep these out of DNS, and no top-level domain is a number. */
  private static final Pattern NO_DOMAIN = Pattern.compile("(.*\\.)?(invalid|onion|\\d+)");

  private DnsNames() {}

  /** A host name, normalized, or {@link BadInput} for the key that holds it. */
  public static String checked(String written, String... keys) {
    String name = Hosts.normalize(written.strip());
    if (!fits(name) || Hosts.literal(name) != null) {
      throw BadInput.under(
          List.of(keys),
          "give a host name, such as a.corp.test, with at most 63 characters between dots");
    }
    return name;
  }

  /** Whether a DNS message can hold a normalized name. */
  public static boolean fits(String name) {
    return Hosts.isValid(name)
        && Stream.of(name.split("\\.")).allMatch(label -> label.length() <= MAX_LABEL);
  }

  /** Whether no real network resolves a normalized name to an address. */
  public static boolean cannotExist(String name) {
    return !fits(name) || NO_DOMAIN.matcher(name).matches() || isReverse(name);
  }

  public static boolean isReverse(String name) {
    return name.endsWith(".in-addr.arpa") || name.endsWith(".ip6.arpa");
  }

  /** The name under which an address has its PTR record. */
  public static String reverse(InetAddress address) {
    byte[] bytes = address.getAddress();
    Deque<String> labels = new ArrayDeque<>();
    for (byte each : bytes) {
      if (bytes.length == 4) {
        labels.push(Integer.toString(each & 0xff));
      } else {
        labels.push(Integer.toHexString(each >> 4 & 0xf));
        labels.push(Integer.toHexString(each & 0xf));
      }
    }
    return String.join(".", labels) + (bytes.length == 4 ? ".in-addr.arpa" : ".ip6.arpa");
  }
}
