package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.DnsNames;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Route;
import org.jspecify.annotations.Nullable;

/** Why a client looked a name up itself. */
final class LookupRemedy {
  private LookupRemedy() {}

  static String remedy(Scenario scenario, Evidence evidence, Entry.Dns lookup) {
    if (lookup.refused() && DnsNames.cannotExist(lookup.host())) {
      return "no network resolves such a name; correct it, or if it stands for a real host, name it in a rule";
    }
    if (isTakenForSearch(scenario, lookup)) {
      return "the lab took it for another name with the search domain "
          + lookup.search()
          + " added; if it is a host of its own, name it in a rule";
    }
    if (!scenario.proxy().enabled()) {
      return withoutProxy(scenario, lookup.host());
    }
    String ofLogin = UnencodedLogin.mistakenFor(scenario.proxy(), lookup.host());
    if (ofLogin != null) {
      return ofLogin;
    }
    String ofScheme = SocksRemedy.schemeAsHost(lookup.host());
    if (ofScheme != null) {
      return ofScheme;
    }
    Attempt proxied = evidence.of(lookup.host()).proxied;
    String ofSocks = SocksRemedy.localDns(proxied);
    if (ofSocks != null) {
      return ofSocks;
    }
    Clients.Guess guess =
        proxied == null ? Clients.behind(lookup, evidence) : Clients.behind(proxied, evidence);
    WorkloadProxySettings given =
        WorkloadProxySettings.of(evidence, guess, lookup.process(), null, Route.DIRECT);
    String how =
        guess == null
            ? Clients.hints(given.program(), Client::dns)
            : guess.client().dns() == null ? "" : " (" + guess.advise(guess.client().dns()) + ")";
    if (proxied != null && evidence.lookupBehind(proxied) != null) {
      return new FailureRemedy(scenario, evidence, proxied).remedy(null) + how;
    }
    if (proxied != null) {
      return "the proxy resolves names, and a client behind one often cannot; drop the look-up"
          + how
          + (lookup.refused()
              ? ". If a second client was about to go direct, network.dns: all shows it"
              : "");
    }
    String bySettings = bySettings(given, evidence, lookup.host());
    if (guess != null && guess.certain() && !guess.client().readsSettings() && how.isEmpty()) {
      return (bySettings != null && guess.client().optIn() ? bySettings + ". " : "")
          + guess.client().direct();
    }
    String ofGuest = GuestRemedy.direct(evidence, lookup.host(), null);
    if (ofGuest != null && bySettings == null) {
      return "only the proxy resolves outside names here, and " + ofGuest;
    }
    String unread = new MissingProxy(given, evidence, true).maybeUnread();
    return bySettings != null
        ? bySettings
        : (unread == null ? "" : unread + ". Otherwise, ")
            + "only the proxy resolves outside names here; hand it the name unresolved"
            + how
            + ". To see whether the client was about to go direct, set network.dns: all";
  }

  private static String withoutProxy(Scenario scenario, String host) {
    String regional =
        Permits.regionalName(scenario, scenario.network().reachable(), new Endpoint(host, 443));
    return regional != null
        ? "this network resolves only the regional name; make the program use " + regional
        : "this network resolves only its own names; stop asking for it, or if it is one of them, add \""
            + host
            + "\" to network.reachable";
  }

  private static @Nullable String bySettings(
      WorkloadProxySettings given, Evidence evidence, String host) {
    String otherProxy =
        NamedProxy.remedy(
            NamedProxy.others(given, evidence),
            named -> named.isAt(host, 0),
            "which is not this network's proxy");
    if (otherProxy != null) {
      return otherProxy;
    }
    String entry = given.exempting(new Endpoint(host, 443));
    if (entry != null) {
      return "\"%s\" in %s sends it direct; remove that, or add \"%s\" to network.reachable"
          .formatted(entry, given.listSetting(), host);
    }
    String forHttps = new MissingProxy(given, evidence, true).remedy();
    String forHttp = new MissingProxy(given, evidence, false).remedy();
    if (forHttps != null && forHttp != null) {
      return forHttps;
    }
    // A look-up has no scheme.
    return forHttps != null
        ? "if its URL was https: " + forHttps
        : forHttp != null ? "if its URL was http: " + forHttp : null;
  }

  /** Whether nothing but its search domain kept a name from resolving. */
  static boolean isTakenForSearch(Scenario scenario, Entry.Dns lookup) {
    NetworkSettings network = scenario.network();
    String host = lookup.host();
    return lookup.search() != null
        && !DnsNames.cannotExist(host)
        && network.zone().find(host) == null
        && (network.dns() == NetworkSettings.Dns.ALL
            || network.reachable().stream().anyMatch(each -> each.matchesHost(host)));
  }
}
