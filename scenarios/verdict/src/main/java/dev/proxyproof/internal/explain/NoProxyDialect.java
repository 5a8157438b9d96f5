package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.BadInput;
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
record NoProxyDialect(Collection<NoProxyForm> forms) {
  /** What every known client obeys. */
  static final NoProxyDialect STRICTEST = new NoProxyDialect(List.of());

  /** What the list's author may have meant. */
  static final NoProxyDialect INTENDED =
      new NoProxyDialect(EnumSet.complementOf(EnumSet.of(NoProxyForm.FALSE_SUFFIX)));

  /** What any client may make of it. */
  static final NoProxyDialect LOOSEST = new NoProxyDialect(EnumSet.allOf(NoProxyForm.class));

  /** The first entry that exempts the target, as it was written; null when none does. */
  @Nullable String covering(String list, Endpoint target) {
    if (list.strip().equals("*")) {
      return obeys(NoProxyForm.ALL) ? "*" : null;
    }
    for (String entry : list.split(obeys(NoProxyForm.BLANK_SEPARATED) ? "[,\\s]+" : ",", -1)) {
      String read = obeys(NoProxyForm.PADDED) ? entry.strip() : entry;
      if (!read.isEmpty() && covers(read.toLowerCase(Locale.ROOT), target)) {
        return read;
      }
    }
    return null;
  }

  /** Rewrites an entry so that this client exempts the target, changing it as little as it can. */
  String respell(String meant, Endpoint target) {
    String host = target.host();
    if (host.contains(":")) {
      return obeys(NoProxyForm.BRACKETED_IPV6) ? "[" + host + "]" : host;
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
      return obeys(NoProxyForm.ALL_IN_LIST);
    }
    if (entry.endsWith("*")) {
      return obeys(NoProxyForm.TRAILING_STAR)
          && target.host().startsWith(entry.substring(0, entry.length() - 1));
    }
    if (entry.contains("/")) {
      return obeys(NoProxyForm.CIDR) && inRange(entry, target.host());
    }
    if (target.host().contains(":")) {
      return obeys(entry.startsWith("[") ? NoProxyForm.BRACKETED_IPV6 : NoProxyForm.BARE_IPV6)
          && Hosts.normalize(entry).equals(target.host());
    }
    String port = ":" + target.port();
    if (entry.endsWith(port)) {
      boolean usual = target.port() == 80 || target.port() == 443;
      return obeys(usual ? NoProxyForm.DEFAULT_PORT : NoProxyForm.PORT)
          && coversName(entry.substring(0, entry.length() - port.length()), target.host());
    }
    return coversName(entry, target.host());
  }

  private boolean coversName(String entry, String host) {
    if (entry.startsWith("*.")) {
      return (obeys(NoProxyForm.STAR_SUBDOMAINS) && host.endsWith(entry.substring(1)))
          || (obeys(NoProxyForm.STAR_APEX) && host.equals(entry.substring(2)));
    }
    if (entry.startsWith(".")) {
      return (obeys(NoProxyForm.DOT_SUBDOMAINS) && host.endsWith(entry))
          || (obeys(NoProxyForm.DOT_APEX) && host.equals(entry.substring(1)));
    }
    return host.equals(entry)
        || (obeys(NoProxyForm.BARE_SUBDOMAINS) && host.endsWith("." + entry))
        || (obeys(NoProxyForm.FALSE_SUFFIX) && host.endsWith(entry));
  }

  private static boolean inRange(String range, String host) {
    try {
      return HostPattern.parse(range).matchesHost(host);
    } catch (BadInput e) {
      return false;
    }
  }

  private boolean obeys(NoProxyForm form) {
    return forms.contains(form);
  }
}
