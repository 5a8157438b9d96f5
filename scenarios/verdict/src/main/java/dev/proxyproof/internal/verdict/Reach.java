package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How far a run's fetches got, for each host and port. It lets two runs of one workload be
 * compared, so that a run which passes only because it fetched less is noticed.
 */
public final class Reach implements Consumer<Entry> {
  /** Further targets are left out, and further paths of one target. */
  private static final int MAX_KEPT = 2000;

  private final RuleMatcher matcher;
  private boolean metUnservedHost;
  private final FetchJoiner joiner = new FetchJoiner(this::add);
  private final Map<String, Target> targets = new LinkedHashMap<>();

  /** What the fetches of one host and port came to. */
  public static final class Target {
    private final Attempt first;
    private final Set<String> paths = new LinkedHashSet<>();
    private final Set<String> senders = new HashSet<>();
    private final Set<String> stoppedSenders = new HashSet<>();
    private long reached;
    private boolean proxied;
    private boolean secure;
    private @Nullable FindingCode violation;
    private @Nullable Fetch stopped;

    private Target(Attempt first) {
      this.first = first;
    }

    public String host() {
      return Objects.requireNonNull(first.host());
    }

    /** The different fetches that got an answer from the origin, whatever its status. */
    public List<String> fetches() {
      return List.copyOf(paths);
    }

    /** How many fetches did, with their repeats. */
    public long reached() {
      return reached;
    }

    /** Whether any fetch took the proxy, or should have. */
    public boolean needsProxy() {
      return proxied;
    }

    /** Whether any fetch used TLS, or dialled its port. */
    public boolean isSecure() {
      return secure;
    }

    /** The first rule that a fetch broke. */
    public @Nullable FindingCode violation() {
      return violation;
    }

    /** The last fetch that did not get to the origin, leaving logins aside. */
    public @Nullable Fetch stopped() {
      return stopped;
    }

    /** Whether every process that was stopped in the other run got through in this one. */
    public boolean servedThoseStoppedIn(Target other) {
      return !other.stoppedSenders.isEmpty() && senders.containsAll(other.stoppedSenders);
    }
  }

  public Reach(Scenario scenario) {
    matcher = new RuleMatcher(scenario.rules());
  }

  /** Of a lab that may still be running. */
  public static Reach of(Scenario scenario, List<Entry> entries) {
    Reach reach = new Reach(scenario);
    FetchJoiner.soFar(entries).forEach(reach::add);
    return reach;
  }

  @Override
  public synchronized void accept(Entry entry) {
    joiner.accept(entry);
  }

  /** By {@code host:port}, once the run has ended. */
  public synchronized Map<String, Target> targets() {
    return Collections.unmodifiableMap(targets);
  }

  /** Whether a fetch got the 404 of a host that nothing serves. */
  synchronized boolean metUnservedHost() {
    return metUnservedHost;
  }

  private void add(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    metUnservedHost |= attempt.isUnserved();
    RuleMatcher.Ruling ruling = matcher.judge(attempt);
    if (ruling == null
        || attempt.host() == null
        || !attempt.protocol().equals("tcp")
        || (targets.size() >= MAX_KEPT && !targets.containsKey(fetch.target()))) {
      return;
    }
    Target target = targets.computeIfAbsent(fetch.target(), name -> new Target(attempt));
    target.violation = target.violation == null ? ruling.violation() : target.violation;
    target.proxied |= attempt.route() == Route.PROXY || ruling.expected() == Rule.Via.PROXY;
    target.secure |=
        attempt.port() == 443
            || "https".equals(attempt.scheme())
            || attempt.outcome() == Outcome.TLS_FAILED;
    ClientProcess process = attempt.process();
    if (reachedOrigin(fetch)) {
      target.reached++;
      keep(target.paths, fetch.what());
      keep(target.senders, process == null ? null : process.chain());
    } else if (attempt.outcome() != Outcome.AUTH_REQUIRED) {
      target.stopped = fetch;
      keep(target.stoppedSenders, process == null ? null : process.chain());
    }
  }

  private static boolean reachedOrigin(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    return attempt.kind() == Attempt.Kind.REQUEST ? attempt.isAnswered() : fetch.worked();
  }

  private static void keep(Set<String> kept, @Nullable String value) {
    if (value != null && kept.size() < MAX_KEPT) {
      kept.add(value);
    }
  }
}
