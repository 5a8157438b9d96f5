package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import org.jspecify.annotations.Nullable;

/** What can be said of a client that went direct although its settings look right. */
record UnexplainedBypass(
    Scenario scenario,
    Evidence evidence,
    Attempt attempt,
    Clients.@Nullable Guess guess,
    WorkloadProxySettings given) {
  String remedy(boolean secure) {
    String unread = new MissingProxy(given, evidence, secure).maybeUnread();
    return (guess != null && guess.certain()
            ? ofKnownClient(guess)
            : (unread == null ? "" : unread + ". Otherwise, ") + ofUnknownClient())
        + loginWithAt()
        + (guess != null && !guess.certain() && !guess.client().readsSettings()
            ? ". " + guess.cause()
            : "");
  }

  private String loginWithAt() {
    ProxySettings.Auth auth = scenario.proxy().auth();
    Client client = given.client();
    return auth != null
            && auth.userinfo().contains("%40")
            && (guess == null || (client != null && client.httpUrlOnly()))
        ? ". The proxy's login holds an @, for which gRPC's C core skips the proxy even when it is percent-encoded; if that is the client, use a login without one"
        : "";
  }

  private String ofKnownClient(Clients.Guess known) {
    Client client = known.client();
    if (!client.readsSettings() || (client.properties() && !client.program())) {
      return client.direct();
    }
    return settingsSummary()
        + "; "
        + (client.name().equals(given.owner()) ? client.direct() : known.advise(client.direct()))
        + (given.isOwnEnvironment() || !given.isKnown()
            ? ""
            : ". A parent may also have dropped the variables");
  }

  private String ofUnknownClient() {
    String libraries = Clients.librariesOf(given.program());
    boolean anonymous = attempt.userAgent() == null && attempt.stack().isEmpty();
    String hint =
        (libraries != null && anonymous ? ". " + libraries : "")
            + (anonymous && attempt.outcome() == Outcome.BLOCKED
                ? ". With network.direct: open, its user agent may name the library"
                : "");
    if (given.isOwnEnvironment()) {
      return settingsSummary()
          + (libraries == null
              ? "; look for a proxy option of the program's own, or make the code that dialled use that proxy"
              : "; make the code that dialled use that proxy")
          + hint;
    }
    String lacking =
        given.isVariablesOnly() && !given.jvm().hasAnyProxy()
            ? " (there were variables and no JVM properties)"
            : "";
    String others =
        evidence.of(attempt.host()).proxied != null
            ? "other connections to this host used the proxy"
            : evidence.sawProxied() ? "other fetches used the proxy" : null;
    return others == null
        ? settingsSummary()
            + lacking
            + "; give the proxy to the client or child process that dialled"
            + hint
        : others
            + ", so this came from a client, code path or child process that lacks the settings"
            + lacking
            + "; give it the proxy too"
            + (given.isKnown() ? ", for a child by passing on http_proxy and https_proxy" : "");
  }

  private String settingsSummary() {
    return given.isKnown()
        ? given.owner() + " had a proxy, and no no-proxy entry covers " + attempt.host()
        : "the lab does not know this client's settings";
  }
}
