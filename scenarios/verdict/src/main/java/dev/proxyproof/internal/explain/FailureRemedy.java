package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.policy.AwsStandIn;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.scenario.ClusterSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What to do about an attempt that took the right route and still failed. */
final class FailureRemedy {
  private static final String IDLE_CUT = "idleCut";

  private final Scenario scenario;
  private final Evidence evidence;
  private final Attempt attempt;

  FailureRemedy(Scenario scenario, Evidence evidence, Attempt attempt) {
    this.scenario = scenario;
    this.evidence = evidence;
    this.attempt = attempt;
  }

  /** The ending is null unless the exchange was cut short. */
  String remedy(Entry.@Nullable Ending cut) {
    String word = attempt.detail(Detail.CAUSE);
    Cause cause = word == null ? null : EnumNames.find(Cause.class, word);
    if (cause != null && attempt.outcome() != Outcome.BLOCKED) {
      return of(cause);
    }
    String ofSocks = SocksRemedy.failure(scenario.proxy(), attempt);
    if (ofSocks != null) {
      return ofSocks;
    }
    String ofSite = SiteRemedy.failure(scenario.network(), attempt);
    if (ofSite != null) {
      return ofSite;
    }

    return switch (attempt.outcome()) {
      case AUTH_REQUIRED -> login();
      case DENIED ->
          Objects.requireNonNullElse(new DenialRemedy(scenario, attempt).remedy(), because(""));
      case BLOCKED -> attempt.protocol().equals("tcp") ? blocked() : undelivered();
      case FAULT -> fault();
      case UNREACHABLE -> because(unreachable());
      case TLS_FAILED -> because("");
      case MALFORMED -> malformed();
      case ABORTED ->
          IDLE_CUT.equals(attempt.detail(Detail.FAULT)) ? cut(Entry.Ending.IDLE) : because("");
      case SERVED, FORWARDED -> cut == null ? answered() : cut(cut);
    };
  }

  private String of(Cause cause) {
    return switch (cause) {
      case UNTRUSTED_CA ->
          SiteRemedy.sloppyCertificate(scenario.proxy(), attempt)
              + new CertificateRemedy(evidence, attempt).refused();
      case ALPN_MISMATCH ->
          "the client offered only %s, which %s"
              .formatted(
                  attempt.detail(Detail.ALPN_OFFERED),
                  scenario.proxy().http2() || attempt.route() == Route.DIRECT
                      ? "the lab does not speak; let it offer http/1.1 too"
                      : "this proxy does not negotiate; set proxy.http2: true, or let the client offer http/1.1");
      case PLAIN_TO_TLS_PROXY ->
          "the client spoke plain text to a proxy that listens on TLS; " + tlsProxy();
      case TLS_TO_PLAIN_PROXY ->
          "the client spoke TLS to a plain proxy; write the proxy's URL with http://, in"
              + " https_proxy too: ${proxy.url}";
      case HTTPS_WITHOUT_CONNECT ->
          "the client handed the proxy an https URL in the clear; " + howToTunnel();
      case HOP_LIMIT ->
          because(
              "raise the instance's limit, with cloud.aws.hopLimit: "
                  + scenario.cloud().aws().hops());
      case NOT_RECORDED ->
          because(
              "the recording lacks it; if the program is right to ask for it, record again with run --record");
      case UNANSWERED -> because("");
      case SILENT ->
          attempt.detail(Detail.CA) == null
              ? silence()
              : new CertificateRemedy(evidence, attempt).silent();
    };
  }

  private String unreachable() {
    if ("cluster".equals(attempt.service())) {
      return "check that the service has ready endpoints on this port, and that no network policy stops the pod";
    }
    if ("web".equals(attempt.service())) {
      return "that is this host's forward, which the lab dials from where it runs itself; start that"
          + " server first, or correct the forward's URL";
    }
    return "check that the upstream is up"
        + (scenario.proxy().resolve().isEmpty() ? "" : ", and proxy.resolve")
        + (scenario.proxy().parent() == null ? "" : ", and proxy.parent");
  }

  private String undelivered() {
    boolean ntp = attempt.protocol().equals("udp") && attempt.port() == NetworkSettings.NTP_PORT;
    return ntp && !scenario.network().time().contains(attempt.host())
        ? "nothing answers NTP there; if it is the site's time server, add \""
            + attempt.host()
            + "\" to network.time, or else give the rule optional: true"
        : "the lab records datagrams and delivers none; to permit them, give the rule optional: true";
  }

  private String blocked() {
    Endpoint target = new Endpoint(String.valueOf(attempt.host()), attempt.port());
    String address = attempt.detail(Detail.ADDRESS);
    if (scenario.cluster() != null
        && scenario.cluster().hasName(target.host())
        && address != null
        && !Destination.isSynthetic(address)) {
      return ClusterSettings.rangeRemedy(address);
    }
    List<HostPattern> reachable = scenario.network().reachable();
    String regional = Permits.regionalName(scenario, reachable, target);
    if (regional != null) {
      return "this network reaches only the regional name; make the program use " + regional;
    }
    return reachable.stream().anyMatch(each -> each.matchesHost(target.host()))
        ? "network.reachable has this host, but not its port %d; use the port that it has, or add \"%s\""
            .formatted(target.port(), target)
        : "the network blocks it; add \"" + target.host() + "\" to network.reachable";
  }

  private String silence() {
    OtherProtocol other = OtherProtocol.of(attempt);
    return "the client connected and sent nothing"
        + (other == null ? "" : "; " + notSimulated(other));
  }

  private String malformed() {
    OtherProtocol other = attempt.host() == null ? null : OtherProtocol.of(attempt);
    return because(other == null ? "" : notSimulated(other));
  }

  private String notSimulated(OtherProtocol other) {
    return "%s, and the lab's hosts speak only HTTP; give it a real server, as web: {\"%s\": {forward: \"tcp://127.0.0.1:%d\"}}"
        .formatted(other.identify(attempt), site(), attempt.port());
  }

  private String login() {
    Attempt refusal = evidence.kdcRefusalBehind(attempt);
    return refusal == null
        ? new LoginRemedy(attempt, howToLogIn()).text()
        : "the client sent no credentials, probably since " + LoginRemedy.ofKdcRefusal(refusal);
  }

  private String howToTunnel() {
    Clients.Guess guess = Clients.behind(attempt, evidence);
    return guess != null && guess.certain() && guess.client().withoutTunnel() != null
        ? guess.client().withoutTunnel()
        : "make it open a tunnel with CONNECT, as a tunnelling agent does";
  }

  private String tlsProxy() {
    Clients.Guess guess = Clients.behind(attempt, evidence);
    if (guess != null && guess.certain() && guess.client().plainProxyOnly()) {
      return guess.client().name()
          + " has no setting for such a proxy, so it needs a plain port: set proxy.tls: false";
    }
    WorkloadProxySettings given = WorkloadProxySettings.of(evidence, attempt);
    List<String> names = given.proxyVariables();
    return !names.isEmpty()
            && names.stream()
                .map(given.variables()::get)
                .allMatch(url -> url != null && url.startsWith("https://"))
        ? "its variables already say https://, so it has a proxy setting of its own, or cannot speak TLS to a proxy and needs a plain port: proxy.tls: false"
        : "give it the proxy as https://, or if it cannot do that, set proxy.tls: false";
  }

  private String fault() {
    String fault = attempt.detail(Detail.FAULT);
    if (IDLE_CUT.equals(fault)) {
      return cut(Entry.Ending.IDLE);
    }
    if ("respond".equals(fault)
        && attempt.status() < 500
        && !Set.of(408, 429).contains(attempt.status())) {
      return attempt.status() < 400
          ? "the scenario's fault gave the client a page of its own in place of the file, with status %d, as a block page does;"
                  .formatted(attempt.status())
              + " make the client check what it got, by its type or checksum, and fail"
          : "the scenario's fault refused it with status %d, as a site's filter does, and a retry will not help;"
                  .formatted(attempt.status())
              + " make the client report the refusal, and have the site allow the host";
    }
    return fault == null
        ? because("")
        : "the scenario's fault ("
            + fault
            + ") struck, and no later try "
            + (attempt.route() == Route.PROXY ? "through the proxy " : "")
            + "succeeded; make the client time out and retry";
  }

  private String cut(Entry.Ending ending) {
    String fault = attempt.detail(Detail.FAULT);
    if (ending == Entry.Ending.IDLE || (ending != Entry.Ending.STOPPED && IDLE_CUT.equals(fault))) {
      return "the connection was cut after a quiet spell; keep data flowing more often than the"
          + " idle limit, or give the client a read time-out and a retry";
    }
    return switch (ending) {
      case TRUNCATED -> "the response was cut short; make the client check its length and retry";
      case STOPPED -> "the run ended before the response did; make the workload wait for it";
      default ->
          "the client left before the response was whole; let it read to the end"
              + (fault == null
                  ? ""
                  : ", with a time-out that allows for the fault (" + fault + ")");
    };
  }

  private String answered() {
    if (attempt.kind() != Attempt.Kind.REQUEST) {
      return attempt.outcome() == Outcome.SERVED
          ? "the tunnel was opened, and no request was sent in it"
          : "the far end of the %s sent nothing"
              .formatted(attempt.kind() == Attempt.Kind.TUNNEL ? "tunnel" : "connection");
    }
    String aws = AwsPartition.domainOf(String.valueOf(attempt.host()));
    if (attempt.isUnserved()
        && aws != null
        && String.valueOf(attempt.userAgent()).matches("(?i).*(aws|boto).*")) {
      return "nothing in the scenario serves this host. "
          + AwsStandIn.advice(String.valueOf(attempt.host()), aws);
    }
    if (attempt.isUnserved()) {
      return "nothing in the scenario serves this host; add it under web, as "
          + "web: {\"%s\": {\"%s\": {text: hello}}}".formatted(site(), attempt.path());
    }
    boolean forward = "web".equals(attempt.service()) && attempt.outcome() == Outcome.FORWARDED;
    String answer =
        (forward
                ? "the server behind this host's forward"
                : "the " + Objects.requireNonNullElse(attempt.service(), "upstream") + " service")
            + " answered "
            + attempt.status();
    if (attempt.reason() != null) {
      return answer + ": " + attempt.reason();
    }
    return "web".equals(attempt.service()) && !forward && attempt.status() == 404
        ? answer + "; add the page under web, or accept that with a rule's status: 404"
        : answer + "; if that is right, accept it with a rule's status: " + attempt.status();
  }

  private String site() {
    boolean usual = attempt.port() == 80 || attempt.port() == 443 || attempt.port() == 0;
    String host = String.valueOf(attempt.host());
    return usual ? host : new Endpoint(host, attempt.port()).toString();
  }

  /** What the lab saw, then the advice if there is any. */
  private String because(String advice) {
    String seen =
        Objects.requireNonNullElse(
            attempt.reason(), "it ended as " + EnumNames.of(attempt.outcome()));
    return advice.isEmpty() ? seen : seen + "; " + advice;
  }

  /** Null where the client is not known, and its proxy's URL may have lacked the credentials. */
  private @Nullable String howToLogIn() {
    Clients.Guess guess = Clients.behind(attempt, evidence);
    WorkloadProxySettings given = WorkloadProxySettings.of(evidence, attempt);
    boolean tunnel = attempt.kind() == Attempt.Kind.TUNNEL;
    if (guess != null && guess.client().auth() != null) {
      String disabled = given.jvm().own("jdk.http.auth.tunneling.disabledSchemes");
      boolean basicOff =
          guess.client().basicOffInTunnels()
              && tunnel
              && (disabled == null || disabled.contains("Basic"));
      return guess.advise(guess.client().auth())
          + (basicOff
              ? ", and for https start the JVM with -Djdk.http.auth.tunneling.disabledSchemes= (empty), since Basic is off for tunnels by default"
              : "");
    }
    String variable = given.proxyVariable(tunnel);
    boolean fromLab =
        variable != null
            && !scenario.run().env().containsKey(variable)
            && !WorkloadProxySettings.UNKNOWN.equals(given.variables().get(variable));
    return fromLab
        ? variable
            + " had them in its URL; make the client take them from there, or give them wherever else it gets its proxy"
        : null;
  }
}
