package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.Collections;
import java.util.EnumSet;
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
  private final Set<Feature> used = EnumSet.noneOf(Feature.class);
  private int firstFaultRule = Integer.MAX_VALUE;
  private long lastFetch;
  private long lastUnserved;
  private boolean gotOtherAnswer;
  private final FetchJoiner joiner = new FetchJoiner(this::add);
  private final Map<String, Target> targets = new LinkedHashMap<>();

  /** A part of the network that the journal shows in use. */
  enum Feature {
    LOGIN,
    SOCKS,
    PAC_FILE,
    INTERCEPTION,
    HOP_LIMIT
  }

  /** What the fetches of one host and port came to. */
  public static final class Target {
    private final Attempt first;
    private final Set<String> paths = new LinkedHashSet<>();
    private final Set<String> servedPaths = new LinkedHashSet<>();
    private final Set<String> senders = new HashSet<>();
    private final Set<String> stoppedSenders = new HashSet<>();
    private long reached;
    private long whole;
    private boolean proxied;
    private boolean reachedByProxy;
    private boolean stoppedOnItsRoute;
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

    /** Those among them whose status was no error. */
    List<String> served() {
      return List.copyOf(servedPaths);
    }

    /** Whether any fetch got to the origin through the proxy. */
    boolean reachedByProxy() {
      return reachedByProxy;
    }

    /** How many fetches got an answer from the origin, with their repeats. */
    public long reached() {
      return reached;
    }

    /** How many of those were not cut short. */
    long whole() {
      return whole;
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

    /** Whether a fetch was stopped that was no bypass. */
    boolean wasStoppedOnItsRoute() {
      return stoppedOnItsRoute;
    }

    /** Whether every process that was stopped in the other run got through in this one. */
    public boolean servedThoseStoppedIn(Target other) {
      return !other.stoppedSenders.isEmpty() && senders.containsAll(other.stoppedSenders);
    }
  }

  public Reach(Scenario scenario) {
    matcher = new RuleMatcher(scenario.rules(), scenario.cluster());
  }

  /** Of a lab that may still be running. */
  public static Reach of(Scenario scenario, List<Entry> entries) {
    Reach reach = new Reach(scenario);
    entries.forEach(reach::noteFeatures);
    FetchJoiner.soFar(entries).forEach(reach::add);
    return reach;
  }

  @Override
  public synchronized void accept(Entry entry) {
    noteFeatures(entry);
    joiner.accept(entry);
  }

  /** From entries, as the fetches leave out the PAC file and the tunnels that logged in. */
  private void noteFeatures(Entry entry) {
    if (!(entry instanceof Attempt attempt)) {
      return;
    }
    note(Feature.LOGIN, EnumNames.of(Login.OK).equals(attempt.detail(Detail.AUTH)));
    note(Feature.SOCKS, attempt.isAnswered() && attempt.detail(Detail.PROXY_PROTOCOL) != null);
    note(Feature.PAC_FILE, Attempt.PAC_SERVICE.equals(attempt.service()));
    note(
        Feature.INTERCEPTION,
        attempt.kind() == Attempt.Kind.REQUEST
            && "https".equals(attempt.scheme())
            && attempt.detail(Detail.TUNNELLED) == null
            && "corporate".equals(attempt.detail(Detail.CA)));
    note(Feature.HOP_LIMIT, attempt.has(Cause.HOP_LIMIT));
    String rule = attempt.detail(Detail.FAULT_RULE);
    if (rule != null && rule.matches("\\d{1,9}")) {
      firstFaultRule = Math.min(firstFaultRule, Integer.parseInt(rule));
    }
  }

  private void note(Feature feature, boolean seen) {
    if (seen) {
      used.add(feature);
    }
  }

  synchronized boolean used(Feature feature) {
    return used.contains(feature);
  }

  /** Whether one of the scenario's first faults struck. */
  synchronized boolean metFaultAmongFirst(int count) {
    return firstFaultRule <= count;
  }

  /** By {@code host:port}, once the run has ended. */
  public synchronized Map<String, Target> targets() {
    return Collections.unmodifiableMap(targets);
  }

  /**
   * Whether the last fetch got the 404 of a host that nothing serves, and only cloud metadata gave
   * any other answer.
   */
  synchronized boolean endedOnUnservedHosts() {
    return lastUnserved > 0 && lastUnserved == lastFetch && !gotOtherAnswer;
  }

  private void noteAnswer(Attempt attempt) {
    boolean spareConnection =
        attempt.kind() != Attempt.Kind.REQUEST && attempt.outcome() == Outcome.SERVED;
    if (spareConnection || attempt.outcome() == Outcome.AUTH_REQUIRED) {
      return;
    }
    lastFetch = Math.max(lastFetch, attempt.seq());
    if (attempt.isUnserved()) {
      lastUnserved = Math.max(lastUnserved, attempt.seq());
    } else if (!Hosts.isMetadata(String.valueOf(attempt.host()))) {
      gotOtherAnswer = true;
    }
  }

  private void add(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    noteAnswer(attempt);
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
      target.reachedByProxy |= attempt.route() == Route.PROXY;
      keep(target.senders, process == null ? null : process.chain());
      // A browser may exit before it asks for the icon, so two runs differ by chance.
      if (!fetch.isBrowserIcon()) {
        target.reached++;
        target.whole += fetch.isCut() ? 0 : 1;
        keep(target.paths, fetch.what());
        keep(target.servedPaths, attempt.status() < 400 ? fetch.what() : null);
      }
    } else if (attempt.outcome() != Outcome.AUTH_REQUIRED) {
      target.stopped = fetch;
      target.stoppedOnItsRoute |= ruling.violation() != FindingCode.BYPASS;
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
