package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why an attempt went around the proxy. Causes are tried from the most certain to the least. */
final class BypassRemedy {
  private static final Set<Integer> PROXY_PORTS = Set.of(1080, 3128, 3129, 8080, 8118, 8888);

  private final Scenario scenario;
  private final Evidence evidence;
  private final Attempt attempt;
  private final Endpoint target;
  private final Clients.@Nullable Guess guess;
  private final WorkloadProxySettings given;
  private final boolean schemeKnown;

  /** Where the scheme is not known, the one that the client has no proxy for. */
  private final boolean secure;

  BypassRemedy(Scenario scenario, Evidence evidence, Attempt attempt, Endpoint target) {
    this.scenario = scenario;
    this.evidence = evidence;
    this.attempt = attempt;
    this.target = target;
    guess = Clients.behind(attempt, evidence);
    given = WorkloadProxySettings.of(evidence, attempt);
    schemeKnown = attempt.scheme() != null || target.port() == 80 || target.port() == 443;
    if (attempt.scheme() != null) {
      secure = attempt.scheme().equals("https");
    } else {
      secure = schemeKnown ? target.port() == 443 : !given.hasProxy(true) || given.hasProxy(false);
    }
  }

  String remedy() {
    return Stream.<Supplier<@Nullable String>>of(
            this::noProxyAtAll,
            this::notTcp,
            this::wrongProxyPort,
            () -> UnencodedLogin.mistakenFor(scenario.proxy(), target.host()),
            () -> SocksRemedy.schemeAsHost(target.host()),
            this::otherProxy,
            this::otherProtocol,
            this::fallBack,
            () -> SiteRemedy.bypass(scenario.proxy(), evidence.settings(), target),
            () -> SocksRemedy.bypass(scenario.proxy(), given, attempt, target),
            this::ignoredSettings,
            this::missingSettings,
            this::exempted,
            () -> oddValue(secure),
            this::secondClient)
        .map(Supplier::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(
            () ->
                maybeProxy()
                    + Objects.requireNonNullElseGet(
                        GuestRemedy.direct(evidence, target.host(), attempt.userAgent()),
                        () ->
                            new UnexplainedBypass(scenario, evidence, attempt, guess, given)
                                .remedy(secure))
                    + (Permits.isReachable(scenario, target) ? orPermit() : ""));
  }

  private String maybeProxy() {
    return PROXY_PORTS.contains(target.port()) && !attempt.isAnswered()
        ? "port %d is usual for a proxy, so this may be another proxy that is hard-coded or in a config file; if so, replace it with ${proxy.url}. If not: "
            .formatted(target.port())
        : "";
  }

  private @Nullable String noProxyAtAll() {
    if (scenario.proxy().enabled()) {
      return null;
    }
    List<HostPattern> reachable = scenario.network().reachable();
    if (Permits.isReachable(scenario, target) || attempt.isAnswered()) {
      return "the network lets it through, and no rule permits it; stop contacting it" + orPermit();
    }
    String regional = Permits.regionalName(scenario, reachable, target);
    if (regional != null) {
      return "this network reaches only the regional name; make the program use " + regional;
    }
    return (reachable.isEmpty()
            ? "this network reaches nothing outside; stop contacting it"
            : "this network reaches only "
                + Permits.some(reachable, false)
                + "; make the program use such a host")
        + orPermit();
  }

  private @Nullable String notTcp() {
    if (attempt.protocol().equals("tcp")) {
      return null;
    }
    return Permits.isReachable(scenario, target)
        ? "network.reachable has this host, and no rule permits the attempt; stop sending it"
            + orPermit()
        : OtherProtocol.notTcp(attempt) + orPermit();
  }

  private @Nullable String wrongProxyPort() {
    if (!Permits.isProxyHost(scenario, target)) {
      return null;
    }
    return "this is the proxy's host, but the proxy is not on port %d; ".formatted(target.port())
        + (given.readsProperties()
            ? "set http.proxyPort and https.proxyPort to ${proxy.port}"
            : "give the client the port too, as in ${proxy.url}");
  }

  private @Nullable String otherProxy() {
    return NamedProxy.remedy(
        NamedProxy.others(given, evidence),
        named -> named.isAt(target.host(), target.port()),
        "which is not this network's proxy");
  }

  private @Nullable String otherProtocol() {
    OtherProtocol other = OtherProtocol.of(attempt);
    if (other == null) {
      return null;
    }
    List<Integer> ports = scenario.proxy().connectPorts();
    return other.identify(attempt)
        + ": "
        + other.advice()
        + (other.isTunnelled() && !ports.isEmpty() && !ports.contains(target.port())
            ? ". The proxy would have to allow CONNECT to port "
                + target.port()
                + ", which proxy.connectPorts lacks"
            : "")
        + (other.isOftenDirect() || Permits.isReachable(scenario, target) ? orPermit() : "");
  }

  private @Nullable String fallBack() {
    Attempt failed = evidence.of(target.host()).proxyFailure;
    Attempt hostless = evidence.withoutTarget();
    if (failed == null && hostless != null && hostless.outcome() == Outcome.FAULT) {
      failed = hostless;
    }
    if (failed == null || failed.seq() > attempt.seq()) {
      return null;
    }
    ClientProcess before = failed.process();
    ClientProcess now = attempt.process();
    if (before != null && now != null && !before.chain().equals(now.chain())) {
      return null;
    }
    return "the client %sfell back to a direct connection after the proxy failed it (entry %d: %s);"
            .formatted(
                before != null && now != null && before.pid() == now.pid() ? "" : "probably ",
                failed.seq(),
                EnumNames.of(failed.outcome()))
        + " remove the fall-back, so that it retries through the proxy or gives up";
  }

  private @Nullable String ignoredSettings() {
    return guess != null
            && guess.certain()
            && !guess.client().readsSettings()
            && !guess.client().optIn()
        ? guess.client().direct()
        : null;
  }

  private @Nullable String missingSettings() {
    String missing = new MissingProxy(given, evidence, secure).remedy();
    if (missing == null) {
      return null;
    }
    String second =
        evidence.sawProxied() && given.proxyEnv().equals("false") ? secondClient() : null;
    if (second != null) {
      return second + ", or set run.proxyEnv: true";
    }
    boolean bothMissing = !given.hasProxy(!secure);
    // An unknown JVM's library may read the variables, and an unknown scheme may be the other.
    String likelier =
        given.client() == null && given.readsProperties() && !given.proxyVariables().isEmpty()
            ? exempted()
            : schemeKnown || bothMissing ? null : oddValue(!secure);
    if (likelier != null) {
      return likelier + ". Otherwise, " + missing;
    }
    return (schemeKnown || bothMissing
            ? ""
            : "if its URL was " + (secure ? "https" : "http") + ": ")
        + missing
        + (guess == null || guess.client().readsSettings() ? "" : ". " + guess.cause());
  }

  private @Nullable String exempted() {
    if (given.isListUnknown()) {
      return "%s had another %s than the workload; see whether the parent that set it lists %s"
          .formatted(given.owner(), given.listName(), target.host());
    }
    Client client = given.client();
    String entry = given.exempting(target);
    String reading = client == null ? "covers" : "makes " + client.name() + " exempt";
    if (entry == null && client == null) {
      entry = NoProxyDialect.LOOSEST.covering(given.list(), target);
      reading = "makes some clients exempt";
    }
    if (entry == null) {
      return null;
    }
    boolean accident = NoProxyDialect.INTENDED.covering(entry, target) == null;
    return "the entry \"%s\" %s %s; ".formatted(entry, reading, target.host())
        + (accident
            ? "it is taken as a bare suffix, so write it as \".%s\" in %s"
                .formatted(entry, given.listSetting())
            : "remove it from " + given.listSetting() + orPermit())
        + (guess == null || guess.client().readsSettings() ? "" : ". " + guess.cause());
  }

  /** A value that the client may have passed over without a word. */
  private @Nullable String oddValue(boolean https) {
    String variable = given.proxyVariable(https);
    List<NamedProxy> named =
        NamedProxy.others(given, evidence).stream()
            .filter(
                each ->
                    each.isProperty() ? given.readsProperties() : each.setting().equals(variable))
            .toList();
    String malformed = NamedProxy.remedy(named, NamedProxy::isMalformed, "which is no valid proxy");
    Client client = given.client();
    if (malformed == null && variable != null && (guess == null || client != null)) {
      malformed = UnencodedLogin.in(given, List.of(variable), false);
    }
    if (malformed != null || (client != null && !client.httpUrlOnly())) {
      return malformed;
    }
    String ignored =
        NamedProxy.remedy(
            named,
            each -> !each.isProperty() && !each.isHttpUrl(),
            (client == null ? "and some clients ignore" : "and " + client.name() + " ignores")
                + " a proxy that does not start with http://");
    return ignored == null || guess == null || guess.client().readsSettings()
        ? ignored
        : ignored + ". " + guess.cause();
  }

  private @Nullable String secondClient() {
    if (attempt.detail(Detail.UPGRADE) != null && evidence.of(target.host()).proxied != null) {
      return "requests to this host used the proxy, and its %s upgrade did not;"
              .formatted(attempt.detail(Detail.UPGRADE))
          + " give the proxy to the client that opens it, too";
    }
    String aws = AwsPartition.domainOf(target.host());
    if (aws != null
        && target.host().matches("sts(-fips)?(\\.[a-z0-9-]+)?\\." + Pattern.quote(aws))
        && (guess == null || guess.client().properties() || evidence.sawProxied())) {
      return "this is STS, which a credentials provider often calls with a client of its own;"
          + " give that client the proxy too";
    }
    return null;
  }

  private String orPermit() {
    return ". If it is meant to go direct, " + Permits.direct(scenario, attempt, target);
  }
}
