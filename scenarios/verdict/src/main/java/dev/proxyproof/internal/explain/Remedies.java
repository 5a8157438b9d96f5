package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The remedy for each kind of finding. With no evidence for a cause, it says what was seen. */
public final class Remedies {
  private final Scenario scenario;
  private final Evidence evidence;

  public Remedies(Scenario scenario, Evidence evidence) {
    this.scenario = scenario;
    this.evidence = evidence;
  }

  /** The calling frame, or else the user agent. */
  public static @Nullable String caller(Attempt attempt) {
    if (attempt.process() != null) {
      return attempt.process().chain();
    }
    return attempt.stack().isEmpty() ? attempt.userAgent() : attempt.stack().get(0);
  }

  public String bypass(Attempt attempt) {
    if (attempt.host() == null) {
      return "give the proxy to the client that dialled";
    }
    String advice = evidence.advice(attempt);
    Endpoint target = new Endpoint(attempt.host(), attempt.port());
    return advice != null
        ? advice
        : redirect(attempt) + new BypassRemedy(scenario, evidence, attempt, target).remedy();
  }

  /** For an attempt that should have gone direct, by this rule or by default. */
  public String proxied(Attempt attempt, @Nullable Rule rule) {
    String advice = evidence.advice(attempt);
    if (advice != null) {
      return advice;
    }
    Endpoint target = new Endpoint(String.valueOf(attempt.host()), attempt.port());
    String remedy = redirect(attempt) + NoProxyRemedy.remedy(attempt, target, evidence);
    if (Hosts.isMetadata(target.host()) && evidence.of(target.host()).servedByProxy) {
      return "the answer describes the proxy's machine, not the client's; " + remedy;
    }
    return hidesPath(attempt, rule)
        ? remedy
            + ". If it was for another path, which the lab could not see, add {host: \""
            + target.host()
            + "\", route: proxy, optional: true} after this rule"
        : remedy;
  }

  /** For a private host that went to the proxy, although no rule says which route is right. */
  public String proxiedPrivate(Attempt attempt) {
    Endpoint target = new Endpoint(String.valueOf(attempt.host()), attempt.port());
    return redirect(attempt)
        + NoProxyRemedy.remedy(attempt, target, evidence)
        + ". Then "
        + Permits.direct(scenario, attempt, target)
        + ". If your proxy does reach it, say so with {host: \"%s\", route: proxy}"
            .formatted(target);
  }

  /** For an attempt that a {@code none} rule forbids. */
  public String contact(Attempt attempt, @Nullable Rule rule) {
    if (attempt.host() == null) {
      return "a client tried the proxy, and its target could not be read: " + failure(attempt);
    }
    return hidesPath(attempt, rule)
        ? "the lab could not see its path, so it may have been the forbidden one; "
            + (attempt.outcome() == Outcome.FORWARDED
                ? seeInside(attempt) + " to see inside"
                : failure(attempt))
        : redirect(attempt)
            + "turn off whatever contacts "
            + attempt.host()
            + ", or change the rule";
  }

  private static String seeInside(Attempt forwarded) {
    return forwarded.service() == null
        ? "set proxy.intercept: true"
        : "give the forward an http:// or https:// URL";
  }

  public String leak(Attempt attempt) {
    String header = attempt.detail(Detail.CREDENTIAL_LEAK);
    return "authorization".equalsIgnoreCase(header)
        ? "keep the proxy's credentials out of Authorization, which the origin reads, and change"
            + " the password if a real origin saw it"
        : "set "
            + header
            + " on the CONNECT alone, not on the requests inside the tunnel or on"
            + " direct ones, and change the password if a real origin saw it";
  }

  /** For an attempt that failed, whatever its route. */
  public String failure(Attempt attempt) {
    return failure(attempt, null);
  }

  /** The ending is null unless the exchange was cut short. */
  public String failure(Attempt attempt, Entry.@Nullable Ending cut) {
    Referral challenge = Referral.in(attempt);
    if (challenge != null
        && challenge.isChallenge()
        && evidence.of(challenge.to().host()).last == null) {
      return challenge.describe()
          + ", and nothing was fetched from there; make the client get the token, and repeat its request";
    }
    return redirect(attempt) + new FailureRemedy(scenario, evidence, attempt).remedy(cut);
  }

  /** For the last of the attempts that did not satisfy a rule. */
  public String notCompleted(Rule rule, Attempt attempt, Entry.@Nullable Ending cut) {
    if (attempt.outcome() == Outcome.FORWARDED
        && attempt.kind() != Attempt.Kind.REQUEST
        && (rule.path() != null || rule.method() != null || rule.status() != null)) {
      return (attempt.service() == null ? "a forwarded tunnel" : "a tcp:// forward")
          + " hides its requests; "
          + seeInside(attempt)
          + ", or drop the rule's path, method and status";
    }
    boolean succeeded =
        attempt.kind() == Attempt.Kind.REQUEST
            && (attempt.outcome() == Outcome.SERVED || attempt.outcome() == Outcome.FORWARDED)
            && attempt.status() < 400
            && cut == null;
    return succeeded
        ? "that fetch succeeded, but is not what the rule asks for; check its method, status and outcome"
        : failure(attempt, cut);
  }

  public String notSeen(Rule rule) {
    for (Entry.Dns lookup : evidence.localLookups()) {
      if (lookup.refused() && rule.host().matchesHost(lookup.host())) {
        return localDns(lookup);
      }
    }
    List<String> hosts = evidence.attempted();
    if (hosts.isEmpty()) {
      return nothingSeen("see in its output how far it got");
    }
    List<String> matching = hosts.stream().filter(rule.host()::matchesHost).toList();
    String unseen = matching.isEmpty() ? unseenProxy() : null;
    if (unseen != null) {
      return unseen;
    }
    if (matching.isEmpty()) {
      return "the workload asked only for "
          + Permits.some(hosts, evidence.isFull())
          + "; check the rule's host, and how far the workload got";
    }
    if (!rule.host().isExact() && matching.stream().allMatch(Hosts::isMetadata)) {
      return "a wildcard or range never matches a metadata host; name "
          + matching.get(0)
          + " itself";
    }
    Fetch last = Fetch.of(Objects.requireNonNull(evidence.of(matching.get(0)).last));
    String seen =
        "the workload asked for " + Printable.of(last.what(), 200) + " (" + last.result() + ")";
    String from = last.attempt().clientAddress();
    if (from != null && !rule.matchesClient(last.attempt())) {
      return seen + " from " + from + "; if that is the same machine, add it to the rule's client";
    }
    return last.isFailure()
        ? seen + ", and may have stopped there; fix that first"
        : seen + "; check the rule's port and path, and whether an earlier rule judged the fetch";
  }

  public String nothingSeen() {
    return nothingSeen("if it must stay silent, add {host: \"*\", route: none} to expect");
  }

  private String nothingSeen(String lastResort) {
    Attempt withoutTarget = evidence.withoutTarget();
    if (withoutTarget != null) {
      return LoginRemedy.isFromKdc(withoutTarget)
          ? LoginRemedy.ofKdcRefusal(withoutTarget)
          : "a client reached the proxy, and named no target: " + failure(withoutTarget);
    }
    String unseen = unseenProxy();
    if (unseen != null) {
      return unseen;
    }
    return evidence.localLookups().stream()
        .findFirst()
        .map(
            lookup ->
                "after a failed look-up of "
                    + lookup.host()
                    + " nothing followed; "
                    + localDns(lookup))
        .orElse(
            "make the workload fetch by a real host name, since its own loopback is not watched; "
                + lastResort);
  }

  public String localDns(Entry.Dns lookup) {
    return referral(lookup.host(), 0, lookup.seq())
        + LookupRemedy.remedy(scenario, evidence, lookup);
  }

  /** For a handshake that failed inside a forwarded tunnel, with the lab's account of it. */
  public String forwardedHandshake(String reason) {
    if (reason.startsWith("the server")) {
      return reason + "; see in that server's log what it refused";
    }
    return reason
        + (reason.endsWith("certificate_expired")
            ? "; check the dates of the real server's certificate, and the client's clock"
            : "; check that the client trusts the real server's certificate"
                + (reason.endsWith("unknown_ca") ? "" : ", and that its clock is right"));
  }

  /** A remedy with the proxy's real address, as far as the journal has it, for its placeholders. */
  public String filledIn(String remedy) {
    if (!remedy.contains("${proxy.")) {
      return remedy;
    }
    // The lab's own JVM reaches the proxy at another address than its children do.
    boolean ownJvm =
        evidence.settings().containsKey(JvmProperties.NON_PROXY_HOSTS)
            && !evidence.settings().containsKey("command");
    String url = ownJvm ? null : evidence.proxyUrl();
    String[] parts = url == null ? new String[0] : url.split("://", 2);
    Endpoint proxy = parts.length == 2 ? Endpoint.parse(parts[1], 0) : null;
    String login = scenario.proxy().auth() == null ? "" : "USER:PASSWORD@";
    return remedy
        .replace(
            "${proxy.url}",
            proxy == null ? "http://" + login + "HOST:PORT" : parts[0] + "://" + login + proxy)
        .replace("${proxy.socksUrl}", "socks5h://" + login + socksAddress(proxy))
        .replace("${proxy.host}", proxy == null ? "HOST" : proxy.host())
        .replace("${proxy.port}", proxy == null ? "PORT" : Integer.toString(proxy.port()));
  }

  /** Outside a sandbox, the journal does not have the port of a second proxy. */
  private String socksAddress(@Nullable Endpoint proxy) {
    return proxy != null && proxy.host().equals(scenario.proxy().host())
        ? proxy.host() + ":" + scenario.proxy().socksPort()
        : "HOST:PORT";
  }

  private String redirect(Attempt attempt) {
    return attempt.host() == null ? "" : referral(attempt.host(), attempt.port(), attempt.seq());
  }

  private String referral(String host, int port, long seq) {
    Referral referral = evidence.referralTo(host, port, seq);
    return referral == null ? "" : referral.describe() + "; ";
  }

  /** The remedy where the workload's proxy is one that the lab never hears of; otherwise null. */
  private @Nullable String unseenProxy() {
    if (!scenario.proxy().enabled()) {
      return null;
    }
    WorkloadProxySettings given =
        WorkloadProxySettings.of(evidence, null, null, null, Route.DIRECT);
    String elsewhere =
        NamedProxy.remedy(
            NamedProxy.others(given, evidence),
            named -> named.isLoopback() || named.isMalformed(),
            "which does not lead to this network's proxy");
    return elsewhere != null || evidence.sawProxied()
        ? elsewhere
        : UnencodedLogin.in(given, given.proxyVariables(), true);
  }

  private static boolean hidesPath(Attempt attempt, @Nullable Rule rule) {
    return rule != null && rule.path() != null && attempt.path() == null;
  }
}
