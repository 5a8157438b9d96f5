package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.dns.Resolver;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why an attempt went around the proxy. Causes are tried from the most certain to the least. */
final class BypassRemedy {
  private final Scenario scenario;
  private final Evidence evidence;
  private final Attempt attempt;
  private final Endpoint target;
  private final Clients.@Nullable Guess guess;
  private final WorkloadProxySettings given;

  BypassRemedy(Scenario scenario, Evidence evidence, Attempt attempt, Endpoint target) {
    this.scenario = scenario;
    this.evidence = evidence;
    this.attempt = attempt;
    this.target = target;
    guess = Clients.behind(attempt, evidence);
    given = new WorkloadProxySettings(evidence.settings(), guess == null ? null : guess.client());
  }

  String remedy() {
    return Stream.<Supplier<@Nullable String>>of(
            this::noProxyAtAll,
            this::notTcp,
            this::wrongProxyPort,
            this::fallBack,
            () -> SiteRemedy.bypass(given, target),
            () -> SocksRemedy.bypass(scenario.proxy(), given, attempt, target),
            this::ignoredSettings,
            this::missingSettings,
            this::exempted,
            this::secondClient)
        .map(Supplier::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(this::unexplained);
  }

  private @Nullable String noProxyAtAll() {
    return scenario.proxy().enabled()
        ? null
        : "this network has no proxy, and only a rule permits a direct fetch; add " + directRule();
  }

  private @Nullable String notTcp() {
    String protocol = attempt.detail(Detail.PROTOCOL);
    if (protocol == null || protocol.equals("tcp")) {
      return null;
    }
    String change =
        switch (protocol.equals("udp") ? target.port() : 0) {
          case 443 -> "turn off HTTP/3 in the client";
          case 53 -> "use the system's resolver";
          case 123 -> "use a time server inside the network";
          default -> "stop sending it";
        };
    return "an HTTP proxy carries no %s; %s, or if it is meant, add %s"
        .formatted(
            protocol.toUpperCase(Locale.ROOT),
            change,
            "{host: \"" + target.host() + "\", route: direct, optional: true} to expect");
  }

  private @Nullable String wrongProxyPort() {
    return target.host().equals(Resolver.PROXY_HOST)
            || target.host().equals(scenario.proxy().host())
        ? "this is the proxy's host, but the proxy is not on port %d; give the client the port too, as ${proxy.url} has it"
            .formatted(target.port())
        : null;
  }

  private @Nullable String fallBack() {
    Attempt failed = evidence.of(target.host()).proxyFailure;
    Attempt hostless = evidence.withoutTarget();
    if (failed == null && hostless != null && hostless.outcome() == Outcome.FAULT) {
      failed = hostless;
    }
    return failed == null || failed.seq() > attempt.seq()
        ? null
        : "the client fell back to a direct connection after the proxy failed it (entry %d: %s);"
                .formatted(failed.seq(), EnumNames.of(failed.outcome()))
            + " remove the fall-back, so that it retries through the proxy or gives up";
  }

  private @Nullable String ignoredSettings() {
    return guess == null || guess.client().readsSettings() ? null : knownCause(guess);
  }

  private @Nullable String missingSettings() {
    boolean secure =
        attempt.scheme() == null ? target.port() != 80 : attempt.scheme().equals("https");
    String unread = given.unreadVariables(secure);
    if (unread != null || !given.isKnown() || given.hasProxy(secure)) {
      return unread;
    }
    if (given.isOwnJvm() && given.proxyEnv().equals("true")) {
      return "the proxy properties that the lab set were cleared; keep http.proxyHost and https.proxyHost";
    }
    List<String> set = given.proxyVariables();
    if (guess == null || set.isEmpty()) {
      return given.hasProperties() || given.isVariablesOnly()
          ? "every proxy variable was removed or emptied; keep http_proxy and https_proxy"
          : evidence.sawProxied()
              ? Objects.requireNonNullElse(
                      secondClient(),
                      "other fetches used a proxy that the workload set itself; give it to this client too")
                  + ", or set run.proxyEnv: true"
              : "the workload was given no proxy settings; set run.proxyEnv: true";
    }
    Client client = guess.client();
    if (client.properties()) {
      return client.name()
          + " ignores the proxy variables; set the properties http.proxyHost, http.proxyPort,"
          + " https.proxyHost and https.proxyPort, as run.proxyEnv: true does";
    }
    List<String> read = client.proxyVariables(secure);
    return "for %s, %s reads %s, and the workload had only %s; set %s"
        .formatted(
            secure ? "https" : "http",
            client.name(),
            String.join(", ", read),
            String.join(", ", set),
            read.get(0));
  }

  private @Nullable String exempted() {
    String entry = given.exempting(target);
    String reading = guess == null ? "covers" : "makes " + guess.client().name() + " exempt";
    if (entry == null && (guess == null || !guess.certain())) {
      entry = NoProxyDialect.INTENDED.covering(given.list(), target);
      reading = "makes some clients exempt";
    }
    return entry == null
        ? null
        : "the entry \"%s\" %s %s; remove it from %s, or if the host is meant to go direct, add %s"
            .formatted(entry, reading, target.host(), given.listSetting(), directRule());
  }

  private @Nullable String secondClient() {
    if (attempt.detail(Detail.UPGRADE) != null && evidence.of(target.host()).proxied != null) {
      return "requests to this host used the proxy, and its %s upgrade did not;"
              .formatted(attempt.detail(Detail.UPGRADE))
          + " give the proxy to the client that opens it, too";
    }
    if (target.host().matches("sts(\\.[a-z0-9-]+)?\\.amazonaws\\.com(\\.cn)?")
        && (guess == null || guess.client().properties() || evidence.sawProxied())) {
      return "this is STS, which a credentials provider calls with a client of its own;"
          + " give that client the proxy too";
    }
    return null;
  }

  private String unexplained() {
    if (HostPattern.first(scenario.network().reachable(), target) != null) {
      return "network.reachable lets it through, and only a rule permits it; add " + directRule();
    }
    if (guess != null && guess.certain()) {
      return guess.client().properties()
          ? guess.client().direct()
          : settingsSummary() + "; with " + guess.client().name() + ", " + guess.client().direct();
    }
    String others =
        evidence.of(target.host()).proxied != null
            ? "other connections to this host used the proxy"
            : evidence.sawProxied() ? "other fetches used the proxy" : null;
    return others == null
        ? settingsSummary() + "; give the proxy to the client or child process that dialled"
        : others
            + ", so this came from a client, code path or child process that lacks the settings"
            + given.whatIsLacking()
            + "; give it the proxy too"
            + (given.isKnown() ? ", for a child by passing on http_proxy and https_proxy" : "");
  }

  private String settingsSummary() {
    return given.isKnown()
        ? "the workload had a proxy"
            + (guess != null && guess.certain() ? "" : given.whatIsLacking())
            + ", and no no-proxy entry covers "
            + target.host()
        : "the lab does not know this client's settings";
  }

  private static String knownCause(Clients.Guess guess) {
    return guess.certain()
        ? guess.client().direct()
        : "the run's other requests came from "
            + guess.client().name()
            + ". "
            + guess.client().direct();
  }

  private String directRule() {
    return "{host: \"" + target.host() + "\", route: direct} to expect";
  }
}
