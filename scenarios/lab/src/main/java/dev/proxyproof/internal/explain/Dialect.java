package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.config.BadInput;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one client reads a no-proxy list. */
record Dialect(Collection<Form> forms) {
  /** What every known client obeys. */
  static final Dialect STRICTEST = new Dialect(List.of());

  /** What the list's author may have meant. */
  static final Dialect INTENDED = new Dialect(EnumSet.complementOf(EnumSet.of(Form.FALSE_SUFFIX)));

  /** The first entry that exempts the target, as it was written; null when none does. */
  @Nullable String covering(String list, Endpoint target) {
    if (list.strip().equals("*")) {
      return obeys(Form.ALL) ? "*" : null;
    }
    for (String entry : list.split(obeys(Form.BLANK_SEPARATED) ? "[,\\s]+" : ",", -1)) {
      String read = obeys(Form.PADDED) ? entry.strip() : entry;
      if (!read.isEmpty() && covers(read.toLowerCase(Locale.ROOT), target)) {
        return read;
      }
    }
    return null;
  }

  /** The entry nearest to the one that was meant which does exempt the target. */
  String respell(String meant, Endpoint target) {
    String host = target.host();
    if (host.contains(":")) {
      return obeys(Form.BRACKETED_IPV6) ? "[" + host + "]" : host;
    }
    String domain =
        meant.toLowerCase(Locale.ROOT).replaceFirst("^\\*?\\.", "").replaceFirst(":\\d+$", "");
    return Stream.of(domain, "." + domain, "*." + domain)
        .filter(entry -> !domain.equals("*") && covers(entry, target))
        .findFirst()
        .orElse(host);
  }

  private boolean covers(String entry, Endpoint target) {
    if (entry.equals("*")) {
      return obeys(Form.ALL_IN_LIST);
    }
    if (entry.contains("/")) {
      return obeys(Form.CIDR) && inRange(entry, target.host());
    }
    if (target.host().contains(":")) {
      return obeys(entry.startsWith("[") ? Form.BRACKETED_IPV6 : Form.BARE_IPV6)
          && Hosts.normalize(entry).equals(target.host());
    }
    String port = ":" + target.port();
    if (entry.endsWith(port)) {
      boolean usual = target.port() == 80 || target.port() == 443;
      return obeys(usual ? Form.DEFAULT_PORT : Form.PORT)
          && coversName(entry.substring(0, entry.length() - port.length()), target.host());
    }
    return coversName(entry, target.host());
  }

  private boolean coversName(String entry, String host) {
    if (entry.startsWith("*.")) {
      return (obeys(Form.STAR_SUBDOMAINS) && host.endsWith(entry.substring(1)))
          || (obeys(Form.STAR_APEX) && host.equals(entry.substring(2)));
    }
    if (entry.startsWith(".")) {
      return (obeys(Form.DOT_SUBDOMAINS) && host.endsWith(entry))
          || (obeys(Form.DOT_APEX) && host.equals(entry.substring(1)));
    }
    return host.equals(entry)
        || (obeys(Form.BARE_SUBDOMAINS) && host.endsWith("." + entry))
        || (obeys(Form.FALSE_SUFFIX) && host.endsWith(entry));
  }

  private static boolean inRange(String range, String host) {
    try {
      return HostPattern.parse(range).matchesHost(host);
    } catch (BadInput e) {
      return false;
    }
  }

  private boolean obeys(Form form) {
    return forms.contains(form);
  }
}
