package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.explain.Evidence;
import dev.proxyproof.internal.explain.Remedies;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives every verdict. It takes a journal's entries in order, from any thread, and keeps totals,
 * not entries.
 */
public final class Evaluator implements Consumer<Entry> {
  /** The notes that say why a single rule may not have been met. */
  private static final Set<FindingCode> EXPLAINING =
      EnumSet.range(FindingCode.UNTRUSTED_CA, FindingCode.TLS_FAILED);

  private final Scenario scenario;
  private final List<Rule> rules;
  private final Scope scope;
  private final RuleMatcher matcher;
  private final FetchTotals totals;
  private final FetchJoiner fetches;
  private final RunFindings runs;
  private final Evidence evidence = new Evidence();
  private final ProxyLogins logins = new ProxyLogins();
  private final JvmFindings jvm = new JvmFindings();
  private final RunNotes runNotes = new RunNotes();
  private final ReplayMisses replayMisses;
  private final ExpectedNodes nodes;
  private final ClientRoster clients;
  private @Nullable Journal watched;

  /**
   * What one rule says of some entries.
   *
   * @param matching the fetches that are as the rule describes them, whatever came of them
   * @param satisfying the completed fetches that satisfy it
   * @param findings its violations and unmet demand, what makes the journal untrustworthy, and
   *     notes
   */
  public record Check(List<Fetch> matching, List<Fetch> satisfying, List<Finding> findings) {
    public boolean passed() {
      return findings.stream().noneMatch(Finding::isError);
    }
  }

  public Evaluator(Scenario scenario) {
    this(scenario, Scope.ALL);
  }

  public Evaluator(Scenario scenario, Scope scope) {
    this(scenario, scenario.rules(), scope);
  }

  private Evaluator(Scenario scenario, List<Rule> rules, Scope scope) {
    this.scenario = scenario;
    this.rules = rules;
    this.scope = scope;
    matcher = new RuleMatcher(rules, scenario.cluster());
    totals = new FetchTotals(rules, matcher);
    fetches = new FetchJoiner(fetch -> count(fetch, totals));
    runs = new RunFindings(scenario, scope);
    replayMisses = new ReplayMisses(scenario.replay() != null);
    nodes = new ExpectedNodes(scenario.kubernetes());
    clients = new ClientRoster(rules, scope, scenario.network());
  }

  /** Subscribes a new evaluator to a journal that has no entries yet. */
  public static Evaluator watching(Scenario scenario, Journal journal) {
    Evaluator evaluator = new Evaluator(scenario).trusting(journal);
    journal.subscribe(evaluator);
    return evaluator;
  }

  /** An evaluator that has been given these entries. */
  public static Evaluator of(Scenario scenario, List<? extends Entry> entries) {
    Evaluator evaluator = new Evaluator(scenario);
    entries.forEach(evaluator);
    return evaluator;
  }

  /**
   * Judges a running lab's entries by this rule alone, in place of the scenario's, and without its
   * {@code known} and {@code strict}.
   */
  public static Check check(Scenario scenario, Rule rule, List<? extends Entry> entries) {
    Evaluator evaluator = new Evaluator(scenario, List.of(rule), Scope.ALL);
    entries.forEach(evaluator);
    List<Fetch> fetches = FetchJoiner.soFar(entries);
    return new Check(
        fetches.stream().filter(fetch -> rule.differences(fetch.attempt()).isEmpty()).toList(),
        fetches.stream().filter(fetch -> evaluator.satisfies(fetch, 0)).toList(),
        evaluator.findings(evaluator.totalsSoFar(false), false).stream()
            .filter(f -> bearsOn(f, rule))
            .toList());
  }

  private static boolean bearsOn(Finding finding, Rule rule) {
    if (!finding.isError()) {
      return finding.code() == FindingCode.UNRECORDED_HOST
          || (EXPLAINING.contains(finding.code())
              && finding.host() != null
              && rule.host().matchesHost(finding.host()));
    }
    return finding.rule() == 0
        || finding.code() == FindingCode.JOURNAL_INCOMPLETE
        || finding.code() == FindingCode.BLIND_SPOT
        || finding.code() == FindingCode.INVALID_CONFIG;
  }

  /** Makes verdicts fail once any sink of this journal has missed an entry. */
  public synchronized Evaluator trusting(Journal journal) {
    watched = journal;
    return this;
  }

  @Override
  public synchronized void accept(Entry recorded) {
    // The scenario that judges may name clients that the lab's did not.
    Entry entry = ClientId.named(recorded, scenario.network()::clientAt);
    runs.accept(entry);
    clients.learnName(entry);
    if (!runs.hasReachedScope() && !(entry instanceof Entry.Start)) {
      if (entry instanceof Entry.Event) {
        // A machine that took its lease earlier is still a client, even if it now hangs.
        clients.accept(entry);
      }
      return;
    }
    fetches.accept(entry);
    if (entry instanceof Entry.Start || scope.includes(entry)) {
      evidence.accept(entry);
      logins.accept(entry);
      runNotes.accept(entry);
      jvm.accept(entry);
      replayMisses.accept(entry);
      nodes.accept(entry);
      if (entry instanceof Attempt attempt && attempt.isPacLookup()) {
        totals.addPacLookup(Fetch.of(attempt));
      }
      clients.accept(entry);
    }
  }

  /** The entries from here on are another lab's, from the source that findings will name. */
  public synchronized void nextJournal(String name) {
    fetches.flush();
    runs.next(name, true);
  }

  /** Like {@link #nextJournal}, where the entries so far were those of a running lab. */
  public synchronized void nextLab(String name) {
    fetches.flush(true);
    runs.next(name, false);
  }

  /** Fails the verdict unless this pod's journal comes. It takes kubectl's pod/NAME too. */
  public synchronized void expectPod(String name) {
    runs.expectPod(name.replaceFirst("^pod/", ""));
  }

  /** Fails the verdict, because entries were lost in a way that their numbers may not show. */
  public synchronized void damaged(String message, String remedy) {
    runs.damaged(message, remedy, List.of());
  }

  /** The verdict on a run that is over, whose journal must have its {@code end} entry. */
  public synchronized Verdict verdict() {
    return conclude(true);
  }

  /** The verdict on a lab that is still running. Drain the lab first. */
  public synchronized Verdict verdictSoFar() {
    return conclude(false);
  }

  /**
   * Whether there is something to wait for, and all of it has happened. A response that is still
   * being sent does not count yet, since ending the workload would cut it.
   */
  public synchronized boolean expectationsMet() {
    boolean awaited = nodes.expectsAny();
    for (int i = 0; i < rules.size(); i++) {
      if (rules.get(i).required()) {
        awaited = true;
        if (totals.satisfied(i) == 0 && !satisfiedByOpenFetch(i)) {
          return false;
        }
        if (rules.get(i).eachClient()
            && !clients.lacking(i, totalsSoFar(false).satisfiedBy(i)).isEmpty()) {
          return false;
        }
      }
    }
    return awaited && nodes.isComplete();
  }

  private boolean satisfiedByOpenFetch(int rule) {
    return fetches.open(true).stream().anyMatch(fetch -> satisfies(fetch, rule));
  }

  private boolean satisfies(Fetch fetch, int rule) {
    RuleMatcher.Ruling ruling = matcher.judge(fetch.attempt());
    return ruling != null && counts(fetch) && matcher.satisfies(fetch, ruling, rule);
  }

  private void count(Fetch fetch, FetchTotals into) {
    if (counts(fetch)) {
      into.add(fetch);
    }
  }

  /** An attempt of unknown origin counts against a client, and never for it. */
  private boolean counts(Fetch fetch) {
    if (!scope.includes(fetch.attempt())) {
      return false;
    }
    if (scope.isFromClient(fetch.attempt())) {
      return true;
    }
    RuleMatcher.Ruling ruling = matcher.judge(fetch.attempt());
    return (ruling != null && ruling.violation() != null)
        || fetch.attempt().detail(Detail.CREDENTIAL_LEAK) != null;
  }

  /** One for each entry of {@code expect}. */
  private List<Verdict.RuleResult> results(FetchTotals all, List<Finding> findings) {
    Set<Integer> broken =
        findings.stream().filter(Finding::isError).map(Finding::rule).collect(Collectors.toSet());
    return IntStream.range(0, rules.size())
        .boxed()
        .collect(
            Collectors.groupingBy(i -> rules.get(i).position(), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            entry ->
                new Verdict.RuleResult(
                    Rule.describe(entry.stream().map(rules::get).toList()),
                    entry.stream().mapToLong(all::satisfied).sum(),
                    entry.stream()
                        .allMatch(
                            i ->
                                !broken.contains(i)
                                    && (all.satisfied(i) > 0 || !rules.get(i).required()))))
        .toList();
  }

  private FetchTotals totalsSoFar(boolean finished) {
    FetchTotals all = totals.copy();
    fetches.open(!finished).forEach(fetch -> count(fetch, all));
    return all;
  }

  private Verdict conclude(boolean finished) {
    FetchTotals all = totalsSoFar(finished);
    List<Finding> findings = Severities.apply(scenario, findings(all, finished));
    findings.sort(Comparator.comparing(Finding::severity));
    return new Verdict(
        findings.stream()
            .map(
                it ->
                    it.rule() == Finding.NO_RULE
                        ? it
                        : it.withRule(rules.get(it.rule()).position()))
            .toList(),
        results(all, findings),
        all.rows(),
        all.unlisted(),
        all.proxied(),
        all.direct(),
        all.worked(),
        Math.max(0, all.proxied() + all.direct() - all.worked() - logins.answered()),
        scenario.proxy().enabled(),
        runs.capturing(),
        runs.placements(),
        runs.blindSpots(),
        scenario.reproduces());
  }

  private List<Finding> findings(FetchTotals all, boolean finished) {
    Remedies remedies = new Remedies(scenario, evidence);
    RouteFindings routes =
        new RouteFindings(rules, scenario, matcher, scope, all, logins, evidence, remedies);
    List<Finding> findings = routes.list();
    findings.addAll(clients.findings(all));
    for (Finding finding : runs.findings(finished)) {
      findings.add(
          finding.code() == FindingCode.WORKLOAD_FAILED ? routes.withCause(finding) : finding);
    }
    findings.addAll(
        new UnrecordedHosts(rules, scenario.allowBlindSpots() ? List.of() : runs.coverages())
            .findings);
    findings.addAll(runNotes.list());
    jvm.addTo(findings);
    findings.addAll(replayMisses.list());
    RuntimeException failure = watched == null ? null : watched.failure();
    if (failure != null) {
      String message = "an entry was not recorded: " + failure.getMessage();
      String remedy = "make room where --out points, then run again";
      findings.add(Finding.ofRun(FindingCode.JOURNAL_INCOMPLETE, message, remedy, List.of()));
    }
    findings.addAll(nodes.missing(matcher, remedies));
    if (all.proxied() + all.direct() == 0
        && (runs.placements().isEmpty()
            || findings.stream()
                .anyMatch(finding -> finding.code() == FindingCode.INVALID_CONFIG))) {
      // No run began, which the other findings explain and fail.
      findings.removeIf(finding -> finding.code() == FindingCode.NOT_SEEN);
    }
    findings.replaceAll(finding -> finding.withRemedy(remedies.filledIn(finding.remedy())));
    findings.sort(Comparator.comparing(Finding::code));
    return findings;
  }
}
