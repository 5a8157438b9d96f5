package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.explain.Evidence;
import dev.proxyproof.internal.explain.Remedies;
import dev.proxyproof.internal.explain.SocksRemedy;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the totals into words. */
final class RouteFindings {
  private final List<Rule> rules;
  private final Scenario scenario;
  private final Scope scope;
  private final FetchTotals totals;
  private final Evidence evidence;
  private final Remedies remedies;
  private final RuleMatcher matcher;
  private final ProxyLogins logins;

  RouteFindings(
      List<Rule> rules,
      Scenario scenario,
      RuleMatcher matcher,
      Scope scope,
      FetchTotals totals,
      ProxyLogins logins,
      Evidence evidence,
      Remedies remedies) {
    this.rules = rules;
    this.scenario = scenario;
    this.matcher = matcher;
    this.logins = logins;
    this.scope = scope;
    this.totals = totals;
    this.evidence = evidence;
    this.remedies = remedies;
  }

  List<Finding> list() {
    List<Finding> findings = new ArrayList<>(topics().toList());
    boolean failing = findings.stream().anyMatch(this::fails);
    Set<Integer> broken = findings.stream().map(Finding::rule).collect(Collectors.toSet());
    for (int i = 0; i < rules.size(); i++) {
      // A known violation stands in for the fetch only where it is about the rule's one host.
      boolean explained =
          totals.wasOnlyViolated(i)
              && (failing || (broken.contains(i) && rules.get(i).host().isExact()));
      if (rules.get(i).required() && totals.satisfied(i) == 0 && !explained) {
        findings.add(unsatisfied(i));
      }
      FetchGroup others = totals.onlyOtherMethods(i);
      if (others != null) {
        findings.add(otherMethod(i, others));
      }
    }
    if (totals.proxied() + totals.direct() == 0
        && rules.stream().noneMatch(rule -> rule.required() || RuleMatcher.forbidsAll(rule))) {
      String message = "the workload made no attempt at all, so nothing was proved";
      findings.add(
          Finding.ofRun(FindingCode.NOT_SEEN, message, remedies.nothingSeen(), List.of())
              .dueTo(evidence.stoppedShortOf(host -> true)));
    }
    Entry.Dns mistaken = scenario.allowBlindSpots() ? null : evidence.mistakenForSearch(scenario);
    if (mistaken != null) {
      String message =
          "the lab did not resolve " + mistaken.host() + ", so a bypass to it would not show";
      findings.add(
          Finding.ofRun(
              FindingCode.BLIND_SPOT,
              message,
              remedies.localDns(mistaken),
              List.of(mistaken.seq())));
    }
    evidence.localLookups().forEach(lookup -> findings.add(localDns(lookup)));
    logins.unanswered().forEach(group -> findings.add(unansweredChallenge(group)));
    totals.failed().redirects().forEach(group -> findings.add(redirect(group)));
    Set<Long> reported =
        findings.stream()
            .filter(this::fails)
            .flatMap(error -> error.entries().stream())
            .collect(Collectors.toSet());
    totals.failed().failures().stream()
        .filter(group -> !reported.containsAll(group.entries()))
        .forEach(group -> findings.add(failure(group)));
    return findings;
  }

  private boolean fails(Finding finding) {
    return Severities.marked(scenario.baseline(), finding).isError();
  }

  private Stream<Finding> topics() {
    return totals.topics().entrySet().stream()
        .sorted(Comparator.comparingLong(topic -> topic.getValue().first().attempt().seq()))
        .map(topic -> about(topic.getKey(), topic.getValue()));
  }

  private Finding unansweredChallenge(FetchGroup group) {
    Fetch last = group.last();
    Finding note =
        Finding.note(
            FindingCode.PROXY_AUTH, group, refusedLogin(last), remedies.failure(last.attempt()));
    return !group.isOverflow() && matcher.isAskedFor(last, matcher.judge(last.attempt()))
        ? note.as(Finding.Severity.REMARK)
        : note;
  }

  private static String refusedLogin(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    if (SocksRemedy.cameBySocks(attempt)) {
      return "the SOCKS proxy refused a client's login";
    }
    // The KDC's refusals name no target.
    return attempt.host() == null && attempt.reason() != null
        ? Printable.of(attempt.reason(), 200)
        : fetch.target() + " got 407 from the proxy, and no accepted credentials followed";
  }

  private Finding failure(FetchGroup group) {
    Fetch last = group.last();
    return linked(
        last,
        Finding.note(
            FindingCode.FETCH_FAILED,
            group,
            Printable.of(last.what(), 200)
                + " ended as "
                + last.result()
                + ", and no retry succeeded",
            remedies.failure(last.attempt(), last.cut())));
  }

  /** Where a fetch's answer pointed to something that failed, that is the cause. */
  private Finding linked(Fetch fetch, Finding finding) {
    Entry next = evidence.failureAfter(fetch.attempt());
    if (next instanceof Entry.Dns lookup) {
      return finding.withRemedy(remedies.localDns(lookup)).dueTo(lookup);
    }
    if (!(next instanceof Attempt failed)) {
      return finding.code() == FindingCode.NOT_COMPLETED ? finding.dueTo(fetch.attempt()) : finding;
    }
    RuleMatcher.Ruling ruling = matcher.judge(failed);
    String remedy =
        ruling == null || ruling.violation() == null
            ? remedies.failure(failed)
            : remedy(ruling.violation(), Fetch.of(failed), rule(ruling.rule()));
    return finding.withRemedy(remedy).dueTo(failed);
  }

  private @Nullable Rule rule(int index) {
    return index == Finding.NO_RULE ? null : rules.get(index);
  }

  private Finding redirect(FetchGroup group) {
    Fetch last = group.last();
    String location = last.attempt().detail(Detail.LOCATION);
    return linked(
        last,
        Finding.note(
            FindingCode.REDIRECT_NOT_FOLLOWED,
            group,
            Printable.of(last.what(), 200)
                + " got only a redirect"
                + (location == null ? "" : " to " + Printable.of(location, 200))
                + ", and nothing was fetched from there",
            "let the client follow it, and see that it can reach the target; if the redirect is the point, ask for it with status: "
                + last.attempt().status()));
  }

  private Finding otherMethod(int rule, FetchGroup group) {
    String method = group.last().attempt().method();
    return Finding.note(
            FindingCode.OTHER_METHOD,
            group,
            rules.get(rule).subject()
                + " was satisfied only by "
                + Printable.of(group.last().what(), 200),
            "if a download was meant, add method: GET to the rule; otherwise add method: " + method)
        .withRule(rule);
  }

  private Finding about(FetchTotals.Topic topic, FetchGroup group) {
    Fetch fetch = group.first();
    Attempt attempt = fetch.attempt();
    Rule rule = rule(topic.rule());
    String subject =
        topic.target().isEmpty()
            ? fetch.target() + ", like further hosts,"
            : topic.target().equals(fetch.target())
                ? topic.target()
                : topic.target() + ", reached as " + fetch.target() + ",";
    boolean error = topic.code().isError();
    String remedy =
        topic.target().isEmpty() || topic.target().equals(fetch.target())
            ? remedy(topic.code(), fetch, rule)
            : remedy(topic.code(), Fetch.of(attempt.at(topic.host())), rule);
    return new Finding(
            topic.code(),
            error
                ? Finding.Severity.ERROR
                : topic.asked() ? Finding.Severity.REMARK : Finding.Severity.OPEN,
            topic.host(),
            attempt.port(),
            topic.protocol(),
            (isAboutTheProxy(topic.code(), attempt) ? "the proxy" : subject)
                + " "
                + happened(topic.code(), fetch)
                + group.times(),
            expected(topic.expected()),
            group.senders().from(),
            group.senders().addresses(),
            scope.otherClientHint(attempt) + remedy,
            group.entries(),
            group.count(),
            topic.rule())
        .dueTo(error ? null : evidence.lookupBehind(attempt));
  }

  private @Nullable String expected(Rule.Via route) {
    if (route == Rule.Via.PROXY && !scenario.proxy().enabled()) {
      return "no contact, unless a rule permits it";
    }
    return route == Rule.Via.ANY ? null : route.phrase();
  }

  /** TLS that fails before a target is named is the proxy's own. */
  private static boolean isAboutTheProxy(FindingCode code, Attempt attempt) {
    return code == FindingCode.UNREADABLE_REQUEST
        || ((code == FindingCode.UNTRUSTED_CA || code == FindingCode.TLS_FAILED)
            && attempt.route() == Route.PROXY
            && attempt.host() == null);
  }

  private static String happened(FindingCode code, Fetch fetch) {
    Attempt attempt = fetch.attempt();
    return switch (code) {
      case CREDENTIAL_LEAK ->
          "was sent the proxy's credentials, in " + attempt.detail(Detail.CREDENTIAL_LEAK);
      case UNTRUSTED_CA -> "showed a certificate that the client did not accept";
      case TLS_FAILED -> "was reached, but the TLS handshake failed";
      case PROXIED_PRIVATE ->
          "is private, and was asked for through the proxy, which at a real site often cannot reach it";
      case UNREADABLE_REQUEST -> "was sent something that it could not read as a request";
      case PROXY_DENIED -> "was refused by the proxy";
      default -> way(attempt) + fate(fetch);
    };
  }

  private static String way(Attempt attempt) {
    if (attempt.route() == Route.PROXY) {
      return "was asked for through the proxy";
    }
    return "udp".equals(attempt.detail(Detail.PROTOCOL))
        ? "was sent UDP directly"
        : "was dialled directly";
  }

  private static String fate(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    return switch (attempt.outcome()) {
      case BLOCKED -> " and blocked";
      case DENIED -> " and refused";
      case TLS_FAILED -> ", and the TLS handshake failed";
      case SERVED, FORWARDED ->
          attempt.kind() == Attempt.Kind.REQUEST ? " and answered " + attempt.status() : "";
      default -> ": " + fetch.result();
    };
  }

  private String remedy(FindingCode code, Fetch fetch, @Nullable Rule rule) {
    Attempt attempt = fetch.attempt();
    return switch (code) {
      case TLS_FAILED ->
          fetch.handshakeFailure() == null
              ? remedies.failure(attempt)
              : remedies.forwardedHandshake(fetch.handshakeFailure());
      case PROXIED_PRIVATE -> remedies.proxiedPrivate(attempt);
      case UNREADABLE_REQUEST ->
          remedies.failure(attempt)
              + (attempt.detail(Detail.CAUSE) == null && !SocksRemedy.cameBySocks(attempt)
                  ? "; give the client the proxy as an http:// URL"
                  : "");
      case BYPASS -> remedies.bypass(attempt);
      case PROXIED_METADATA, UNEXPECTED_PROXY -> remedies.proxied(attempt, rule);
      case UNEXPECTED_CONTACT -> remedies.contact(attempt, rule);
      case CREDENTIAL_LEAK -> remedies.leak(attempt);
      default -> remedies.failure(attempt);
    };
  }

  private Finding unsatisfied(int index) {
    Rule rule = rules.get(index);
    FetchGroup misses = totals.misses(index);
    if (misses == null) {
      String host = rule.host().isExact() ? rule.host().host() : rule.host().toString();
      String message = rule.subject() + " was never fetched";
      return new Finding(
              FindingCode.NOT_SEEN,
              host,
              message,
              rule.demand(),
              Senders.NONE,
              remedies.notSeen(rule),
              List.of(),
              0,
              index)
          .dueTo(evidence.stoppedShortOf(rule.host()::matchesHost));
    }
    Fetch last = misses.last();
    return linked(
        last,
        new Finding(
            FindingCode.NOT_COMPLETED,
            Finding.Severity.ERROR,
            last.attempt().host(),
            last.attempt().port(),
            null,
            "%s was tried, but not completed: %s %s %s%s"
                .formatted(
                    rule.subject(),
                    Printable.of(last.what(), 200),
                    last.sending() ? "has" : "ended as",
                    last.result(),
                    misses.times()),
            rule.demand(),
            misses.senders().from(),
            misses.senders().addresses(),
            last.sending()
                ? "wait for the response to end before asking for the verdict"
                : remedies.notCompleted(rule, last.attempt(), last.cut()),
            misses.entries(),
            misses.count(),
            index));
  }

  /** A failed workload's finding, with the last fetch that failed it where there was one. */
  Finding withCause(Finding failed) {
    Fetch last = totals.lastFailure();
    if (last == null
        || (last.attempt().outcome() == Outcome.AUTH_REQUIRED
            && logins.isAnswered(last.attempt()))) {
      return failed.dueTo(evidence.deadEnd(host -> true));
    }
    RuleMatcher.Ruling ruling = matcher.judge(last.attempt());
    FindingCode violation = ruling == null ? null : ruling.violation();
    if (violation != null
        && topics().noneMatch(finding -> finding.code() == violation && fails(finding))) {
      // The workload lived with a known one before.
      return failed;
    }
    String cause =
        violation != null
            ? "fix the " + EnumNames.of(violation) + " first"
            : remedies.failure(last.attempt(), last.cut());
    return Finding.ofRun(
            failed.code(),
            "%s; its last failed fetch was %s (%s)"
                .formatted(failed.message(), Printable.of(last.what(), 200), last.result()),
            cause.replaceFirst("\\.$", "") + ". Otherwise " + failed.remedy(),
            failed.entries())
        .dueTo(last.attempt());
  }

  private Finding localDns(Entry.Dns lookup) {
    String result =
        lookup.refused() ? ", and this network does not resolve it" : " before it used the proxy";
    return new Finding(
        FindingCode.LOCAL_DNS,
        lookup.host(),
        lookup.host() + " was looked up by the client itself" + result,
        null,
        Senders.of(lookup),
        remedies.localDns(lookup),
        List.of(lookup.seq()),
        1,
        Finding.NO_RULE);
  }
}
