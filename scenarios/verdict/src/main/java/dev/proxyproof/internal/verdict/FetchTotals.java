package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.AddressGuard;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The running totals of judged fetches. Its size is bounded, however many there are. */
final class FetchTotals {
  /** Further hosts share one finding for each code and rule. */
  static final int MAX_TOPICS = 1000;

  /** Further kinds of fetch are only counted. */
  static final int MAX_ROWS = 1000;

  private static final Set<String> FETCHING_METHODS = Set.of("GET", "POST", "CONNECT");

  /**
   * What one finding is about. An empty target stands for all beyond {@link #MAX_TOPICS}.
   *
   * @param client for a note, whose client it is about
   * @param asked whether a rule asks for the very outcome that a note is about
   */
  record Topic(
      FindingCode code,
      @Nullable String host,
      String target,
      @Nullable String protocol,
      int rule,
      Rule.Via expected,
      String client,
      boolean asked) {}

  /** What makes two fetches one row. Its text is made once, for the verdict. */
  private record RowKey(
      Route route,
      Attempt.Kind kind,
      @Nullable String how,
      @Nullable String scheme,
      @Nullable String host,
      int port,
      @Nullable String path,
      @Nullable String operation,
      String result,
      @Nullable FindingCode violation) {
    static RowKey of(Fetch fetch, @Nullable FindingCode violation) {
      Attempt it = fetch.attempt();
      String how = it.kind() == Attempt.Kind.CONNECTION ? it.detail(Detail.PROTOCOL) : it.method();
      return new RowKey(
          it.route(),
          it.kind(),
          how,
          it.scheme(),
          it.host(),
          it.port(),
          it.path(),
          it.detail(Detail.OPERATION),
          fetch.result(),
          violation);
    }
  }

  private record Repeats(Fetch first, long count) {
    long firstSeq() {
      return first.attempt().seq();
    }

    Repeats plus(Repeats other) {
      return new Repeats(firstSeq() <= other.firstSeq() ? first : other.first, count + other.count);
    }
  }

  private final List<Rule> rules;
  private final RuleMatcher matcher;
  private final long[] satisfied;

  /** The rules that a request satisfied which fetches something, unlike a HEAD or a PUT. */
  private final BitSet fetchedFrom = new BitSet();

  private final Map<Integer, Set<ClientId>> satisfiedBy = new HashMap<>();
  private final Map<Integer, FetchGroup> otherMethods = new HashMap<>();
  private final Map<Integer, FetchGroup> misses = new HashMap<>();
  private final Map<Topic, FetchGroup> topics = new LinkedHashMap<>();
  private final Map<RowKey, Repeats> rows = new LinkedHashMap<>();

  /** The rules that matched an attempt which was a violation. */
  private final BitSet violated = new BitSet();

  private FailedFetches failed = new FailedFetches();
  private long worked;

  private @Nullable Fetch lastFailure;
  private long unlisted;
  private long proxied;
  private long direct;

  FetchTotals(List<Rule> rules, RuleMatcher matcher) {
    this.rules = rules;
    this.matcher = matcher;
    satisfied = new long[rules.size()];
  }

  FetchTotals copy() {
    FetchTotals copy = new FetchTotals(rules, matcher);
    System.arraycopy(satisfied, 0, copy.satisfied, 0, satisfied.length);
    misses.forEach((rule, group) -> copy.misses.put(rule, group.copy()));
    topics.forEach((topic, group) -> copy.topics.put(topic, group.copy()));
    satisfiedBy.forEach((rule, machines) -> copy.satisfiedBy.put(rule, new HashSet<>(machines)));
    copy.fetchedFrom.or(fetchedFrom);
    otherMethods.forEach((rule, group) -> copy.otherMethods.put(rule, group.copy()));
    copy.rows.putAll(rows);
    copy.failed = failed.copy();
    copy.worked = worked;
    copy.violated.or(violated);
    copy.lastFailure = lastFailure;
    copy.unlisted = unlisted;
    copy.proxied = proxied;
    copy.direct = direct;
    return copy;
  }

  void add(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    List<RuleMatcher.Ruling> rulings = matcher.rulings(attempt);
    RuleMatcher.Ruling ruling = rulings.isEmpty() ? null : rulings.get(0);
    if (ruling != null || attempt.route() == Route.PROXY) {
      list(fetch, ruling == null ? null : ruling.violation());
    }
    if (fetch.isFailure() && (lastFailure == null || lastFailure.attempt().seq() < attempt.seq())) {
      lastFailure = fetch;
    }
    countLeak(fetch);
    if (attempt.has(Cause.UNTRUSTED_CA) && !attempt.isSpareHandshake()) {
      note(FindingCode.UNTRUSTED_CA, fetch, matcher.isAskedFor(fetch, ruling));
    } else if (ruling == null
        && attempt.route() == Route.PROXY
        && attempt.outcome() != Outcome.ABORTED
        && attempt.outcome() != Outcome.AUTH_REQUIRED) {
      note(FindingCode.UNREADABLE_REQUEST, fetch, false);
    }
    if (ruling == null) {
      return;
    }
    if (attempt.route() == Route.PROXY) {
      proxied++;
    } else {
      direct += attempt.count();
    }
    worked += fetch.worked() ? 1 : 0;
    failed.answered(attempt);
    String host = ruling.host();
    if (ruling.violation() != null) {
      if (attempt.host() != null && !attempt.host().equals(host)) {
        matcher.candidates(attempt, attempt.host()).forEach(violated::set);
      }
      rulings.forEach(each -> countViolation(fetch, each));
    } else {
      noteOutcome(fetch, ruling);
    }
    credit(fetch, ruling);
  }

  /** It takes neither route, but may leak the proxy's login, or touch a host that is forbidden. */
  void addPacLookup(Fetch fetch) {
    countLeak(fetch);
    for (RuleMatcher.Ruling ruling : matcher.rulings(fetch.attempt())) {
      if (matcher.isNamed(ruling) && ruling.violation() == FindingCode.UNEXPECTED_CONTACT) {
        list(fetch, ruling.violation());
        countViolation(fetch, ruling);
      }
    }
  }

  private void countLeak(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    if (attempt.detail(Detail.CREDENTIAL_LEAK) != null) {
      count(
          new Topic(
              FindingCode.CREDENTIAL_LEAK,
              attempt.host(),
              fetch.target(),
              null,
              Finding.NO_RULE,
              Rule.Via.ANY,
              "",
              false),
          fetch);
    }
  }

  private void countViolation(Fetch fetch, RuleMatcher.Ruling ruling) {
    Attempt attempt = fetch.attempt();
    String host = ruling.host();
    String target =
        host == null || host.equals(attempt.host())
            ? fetch.target()
            : new Endpoint(host, attempt.port()).toString();
    if (ruling.rule() != Finding.NO_RULE) {
      violated.set(ruling.rule());
    }

    count(
        new Topic(
            Objects.requireNonNull(ruling.violation()),
            host,
            target,
            attempt.protocol(),
            ruling.rule(),
            ruling.expected(),
            "",
            false),
        fetch);
  }

  /** Keeps whatever went wrong with a fetch whose route was right. */
  private void noteOutcome(Fetch fetch, RuleMatcher.Ruling ruling) {
    Attempt attempt = fetch.attempt();
    boolean asked = matcher.isAskedFor(fetch, ruling);
    boolean proxyWanted = matcher.isNamed(ruling) && ruling.expected() == Rule.Via.PROXY;
    if (attempt.route() == Route.PROXY
        && attempt.service() != null
        && !proxyWanted
        && AddressGuard.isPrivate(String.valueOf(attempt.host()))) {
      note(FindingCode.PROXIED_PRIVATE, fetch, false);
    }
    if (attempt.outcome() == Outcome.DENIED) {
      note(FindingCode.PROXY_DENIED, fetch, asked);
    } else if (fetch.handshakeFailure() != null
        || (attempt.outcome() == Outcome.TLS_FAILED && !attempt.isSpareHandshake())) {
      if (!attempt.has(Cause.UNTRUSTED_CA) && (!asked || fetch.handshakeFailure() != null)) {
        note(FindingCode.TLS_FAILED, fetch, false);
      }
    } else if (fetch.isCompleted()) {
      failed.completed(fetch);
      if (fetch.isRedirect() && !asked) {
        failed.redirected(fetch);
      }
    } else if ((!asked || fetch.isCut())
        && attempt.outcome() != Outcome.AUTH_REQUIRED
        && !attempt.has(Cause.NOT_RECORDED)
        && !fetch.sending()
        && attempt.protocol().equals("tcp")) {
      // Logins and a replay's misses are followed apart, and the lab delivers no datagram, so one
      // tells nothing.
      failed.failed(fetch);
    }
  }

  private void credit(Fetch fetch, RuleMatcher.Ruling ruling) {
    for (int candidate : ruling.candidates()) {
      for (int i : matcher.alikeFrom(candidate)) {
        // Without a path, each rule that is alike is a candidate of its own.
        boolean repeated =
            i != candidate && rules.get(i).path() != null && fetch.attempt().path() == null;
        if (repeated) {
          continue;
        }
        if (matcher.satisfies(fetch, ruling, i)) {
          satisfied[i]++;
          Rule rule = rules.get(i);
          ClientId sender = rule.eachClient() ? ClientId.of(fetch.attempt()) : null;
          if (sender != null && satisfiedBy(i).size() <= ClientRoster.MAX_CLIENTS) {
            satisfiedBy.computeIfAbsent(i, index -> new HashSet<>()).add(sender);
          }
          if (rule.method() != null
              || rule.outcome() != null
              || FETCHING_METHODS.contains(
                  Objects.requireNonNullElse(fetch.attempt().method(), "GET"))) {
            fetchedFrom.set(i);
          } else {
            otherMethods.computeIfAbsent(i, index -> new FetchGroup(fetch)).add(fetch);
          }
        } else if (ruling.violation() == null || !matcher.alike(ruling.rule(), i)) {
          misses.computeIfAbsent(i, index -> new FetchGroup(fetch)).add(fetch);
        }
      }
    }
  }

  private void note(FindingCode code, Fetch fetch, boolean asked) {
    Attempt it = fetch.attempt();
    String client = it.clientAddress() + " " + it.userAgent();
    count(
        new Topic(
            code, it.host(), fetch.target(), null, Finding.NO_RULE, Rule.Via.ANY, client, asked),
        fetch);
  }

  /** Notes get only half of the room, so that they cannot crowd errors out. */
  private void count(Topic topic, Fetch fetch) {
    Topic kept =
        topics.size() < (topic.code().isError() ? MAX_TOPICS : MAX_TOPICS / 2)
                || topics.containsKey(topic)
            ? topic
            : new Topic(
                topic.code(), null, "", null, topic.rule(), topic.expected(), "", topic.asked());
    topics.computeIfAbsent(kept, key -> new FetchGroup(fetch)).add(fetch);
  }

  private void list(Fetch fetch, @Nullable FindingCode violation) {
    RowKey key = RowKey.of(fetch, violation);
    // Violations have room of their own, so that good traffic cannot crowd them out.
    if (rows.size() < (violation == null ? MAX_ROWS : 2 * MAX_ROWS) || rows.containsKey(key)) {
      rows.merge(key, new Repeats(fetch, fetch.attempt().count()), Repeats::plus);
    } else {
      unlisted += fetch.attempt().count();
    }
  }

  long satisfied(int rule) {
    return satisfied[rule];
  }

  /** The machines that satisfied a rule which is demanded of each. */
  Set<ClientId> satisfiedBy(int rule) {
    return satisfiedBy.getOrDefault(rule, Set.of());
  }

  /** The fetches that a rule could have been satisfied by, and was not. */
  @Nullable FetchGroup misses(int rule) {
    return misses.get(rule);
  }

  Map<Topic, FetchGroup> topics() {
    return topics;
  }

  List<Verdict.Row> rows() {
    return rows.entrySet().stream()
        .sorted(Comparator.comparingLong(row -> row.getValue().firstSeq()))
        .map(
            row ->
                Verdict.Row.of(
                    row.getValue().first(), row.getKey().violation(), row.getValue().count()))
        .toList();
  }

  @Nullable Fetch lastFailure() {
    return lastFailure;
  }

  /** The requests that satisfied a rule, if none of them fetched anything. */
  @Nullable FetchGroup onlyOtherMethods(int rule) {
    return fetchedFrom.get(rule) ? null : otherMethods.get(rule);
  }

  /** Whether all that a rule matched was a violation, which says more than "not seen" would. */
  boolean wasOnlyViolated(int rule) {
    return violated.get(rule) && !misses.containsKey(rule);
  }

  FailedFetches failed() {
    return failed;
  }

  long worked() {
    return worked;
  }

  long unlisted() {
    return unlisted;
  }

  long proxied() {
    return proxied;
  }

  long direct() {
    return direct;
  }
}
