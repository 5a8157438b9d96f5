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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The remedy for each kind of finding. With no evidence for a cause, it says what was seen. */
public final class Remedies {
  private static final int MAX_NAMED = 5;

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
      return nothingSeen();
    }
    List<String> matching = hosts.stream().filter(rule.host()::matchesHost).toList();
    if (matching.isEmpty()) {
      return "the workload asked only for "
          + some(hosts)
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
    Attempt withoutTarget = evidence.withoutTarget();
    if (withoutTarget != null) {
      return "a client reached the proxy, and named no target: " + failure(withoutTarget);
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
            "make the workload fetch by a real host name, since its own loopback is not watched;"
                + " if it must stay silent, add {host: \"*\", route: none} to expect");
  }

  public String localDns(Entry.Dns lookup) {
    Evidence.Facts facts = evidence.of(lookup.host());
    String ofSocks = SocksRemedy.localDns(facts.proxied);
    if (ofSocks != null) {
      return ofSocks;
    }
    Clients.Guess guess =
        facts.proxied == null ? Clients.ofRun(evidence) : Clients.behind(facts.proxied, evidence);
    String how =
        guess == null
            ? Clients.lookupHints(evidence)
            : guess.client().dns() == null ? "" : ": " + guess.client().dns();
    if (facts.proxied != null) {
      return "the proxy resolves names, and a client behind one often cannot; drop the look-up"
          + how
          + (lookup.refused()
              ? ". If a second client was about to go direct, network.dns: all shows it"
              : "");
    }
    WorkloadProxySettings given =
        new WorkloadProxySettings(evidence.settings(), guess == null ? null : guess.client());
    String entry = given.exempting(new Endpoint(lookup.host(), 443));
    if (entry != null) {
      return "\"%s\" in %s sends it direct; remove that, or add \"%s\" to network.reachable"
          .formatted(entry, given.listSetting(), lookup.host());
    }
    if (guess != null && !guess.client().readsSettings() && how.isEmpty()) {
      return guess.client().direct();
    }
    // A look-up has no scheme, so the variables are to blame only if they serve neither.
    String unread = given.unreadVariables(true);
    if (unread != null && given.unreadVariables(false) != null) {
      return unread;
    }
    return given.isKnown() && !given.hasProxy(true) && !given.hasProxy(false)
        ? "the workload was given no proxy settings that it reads; set run.proxyEnv: true"
        : "only the proxy resolves outside names here; hand it the name unresolved"
            + how
            + given.whatIsLacking()
            + ". Where clients can resolve them, set network.dns: all";
  }

  private String redirect(Attempt attempt) {
    Attempt from = evidence.of(attempt.host()).redirectedFrom;
    return from == null || from.seq() > attempt.seq()
        ? ""
        : "a redirect from " + from.host() + " led to this second host; ";
  }

  private static boolean hidesPath(Attempt attempt, @Nullable Rule rule) {
    return rule != null && rule.path() != null && attempt.path() == null;
  }

  private String some(List<String> hosts) {
    String named = String.join(", ", hosts.subList(0, Math.min(hosts.size(), MAX_NAMED)));
    return hosts.size() > MAX_NAMED
        ? named
            + (evidence.isFull() ? " and at least " : " and ")
            + (hosts.size() - MAX_NAMED)
            + " more"
        : named;
  }
}
