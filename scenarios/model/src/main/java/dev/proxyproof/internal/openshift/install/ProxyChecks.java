package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.check.Setting;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.openshift.ignition.GoProxy;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The {@code proxy} section. No message quotes a URL, since a broken one shows its password.
 *
 * @param reachesStub whether the section is copied into an Ignition stub on this platform
 */
record ProxyChecks(ClusterNetworks networks, boolean reachesStub) {
  /** The host ends before an @, so a part of the password is taken for it. */
  private static final String CUT_PASSWORD = "(?s)[^/]*+//[^/?#]*+[^@]++@.*";

  GoProxy read(Setting proxy) {
    proxy.checkedKeys("httpProxy", "httpsProxy", "noProxy");
    Setting http = proxy.get("httpProxy");
    Setting https = proxy.get("httpsProxy");
    boolean hasHttp = !http.textOr("").isEmpty();
    boolean hasHttps = !https.textOr("").isEmpty();
    if (proxy.isPresent() && !hasHttp && !hasHttps) {
      proxy.error("must include httpProxy or httpsProxy", "add one, or remove the section");
    } else if (hasHttp && !hasHttps) {
      http.warn(
          "without httpsProxy, https fetches go around the proxy",
          "set httpsProxy too; the same URL usually serves");
    }
    return new GoProxy(
        hasHttp ? url(http, List.of("http")) : null,
        hasHttps ? url(https, List.of("http", "https")) : null,
        noProxy(proxy.get("noProxy")));
  }

  private String url(Setting setting, List<String> schemes) {
    String text = setting.textOr("");
    GoUrl url = GoUrl.read(text);
    if (!text.matches("(?s)[a-zA-Z][a-zA-Z\\d]{0,9}://.*")) {
      setting.error("the URL does not start with a scheme", "write http://HOST:PORT");
    } else if (url == null || url.endpoint() == null || text.matches(CUT_PASSWORD)) {
      setting.error(
          "this is not a valid URL",
          text.contains("@")
              ? "write http://HOST:PORT, and percent-encode the user and password before the host (# is %23, / is %2F, % is %25)"
              : "write http://HOST:PORT, with a port up to 65535 and no spaces");
    } else if (!schemes.contains(url.scheme())) {
      setting.error(
          "unsupported scheme '" + url.scheme() + "'",
          "the installer takes only " + String.join(" or ", schemes) + " here");
    } else {
      checkOutside(setting, url, "cluster", networks.cluster());
      checkOutside(setting, url, "service", networks.service());
      checkOutside(setting, url, "OVN join", networks.join());
      if (networks.usesDefaultJoin()
          && HostPattern.parse(ClusterNetworks.DEFAULT_JOIN).matchesHost(url.host())) {
        setting.warn(
            "the proxy's address "
                + url.host()
                + " is part of OVN's default join network "
                + ClusterNetworks.DEFAULT_JOIN
                + "; the installer accepts that, but pods may not reach it",
            "set networking.ovnKubernetesConfig.ipv4.internalJoinSubnet to another range");
      }
    }
    return text;
  }

  private static void checkOutside(Setting setting, GoUrl url, String kind, List<String> ranges) {
    for (String range : ranges) {
      if (HostPattern.parse(range).matchesHost(url.host())) {
        setting.error(
            "the proxy's address " + url.host() + " is part of the " + kind + " network " + range,
            "move that network to another range, or pods cannot reach the proxy");
      }
    }
  }

  private List<String> noProxy(Setting setting) {
    if (setting.plain() instanceof List) {
      setting.error(
          "expected a single value, not a list",
          "write one string, with a bare comma between entries");
      return List.of();
    }
    String text = setting.textOr("");
    if (text.isEmpty() || text.equals("*")) {
      return text.isEmpty() ? List.of() : List.of(text);
    }
    if (text.matches("(?s).*\\s.*")) {
      setting.error(
          "noProxy must not have spaces or line breaks",
          "write one line, with a bare comma between entries");
    }
    Set<String> entries = new LinkedHashSet<>();
    int number = 0;
    for (String piece : text.split(",", -1)) {
      String entry = piece.strip();
      String named = "entry " + ++number + ", '" + entry + "',";
      if (!isEntry(entry)) {
        setting.error(named + " is not an IP, a CIDR or a domain without wildcards", remedy(entry));
      } else if (!entries.add(entry)) {
        repeated(setting, named);
      }
    }
    return List.copyOf(entries);
  }

  private void repeated(Setting setting, String named) {
    if (reachesStub) {
      setting.error(
          named
              + " is repeated; the installer accepts that, but Ignition then refuses the bootstrap stub",
          "remove it");
    } else {
      setting.warn(named + " is repeated", "remove it");
    }
  }

  private static boolean isEntry(String entry) {
    return GoProxy.isAddress(entry)
        || GoProxy.isCidr(entry)
        || InstallReader.isDomain(entry.replaceAll("^\\.|\\.$", ""));
  }

  private static String remedy(String entry) {
    if (entry.isEmpty() || entry.equals("*")) {
      return entry.isEmpty() ? "remove the extra comma" : "* is allowed only as the whole value";
    }
    String tidied =
        entry
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^\\w+://([^/]*).*", "$1")
            .replaceFirst("^\\*+\\.?", ".")
            .replaceFirst("^(?:\\[(.*)](?::\\d+)?|([^:]*):\\d+)$", "$1$2")
            .replaceAll("[;|\\s]+", ",");
    return Stream.of(tidied.split(",", -1)).allMatch(ProxyChecks::isEntry)
        ? "write '" + tidied + "'"
        : "write it like 10.1.2.3, 10.1.0.0/16, example.com or .example.com";
  }
}
