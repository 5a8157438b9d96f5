package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.scenario.ClusterSettings;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.RuleIndex;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Applies a scenario's rules, and the default ones, to one attempt at a time. */
public final class RuleMatcher {
  private final List<Rule> rules;
  private final RuleIndex index;
  private final @Nullable ClusterSettings cluster;
  private final Map<Integer, List<Integer>> alikeLists = new ConcurrentHashMap<>();

  /**
   * What the rules say of an attempt.
   *
   * @param rule the index of the rule that judged it, or {@link Finding#NO_RULE}
   * @param violation null when its route is permitted
   * @param host the one of the attempt's hosts that it is about
   * @param candidates the rules that could be the first to match it there
   */
  public record Ruling(
      int rule,
      Rule.Via expected,
      @Nullable FindingCode violation,
      @Nullable String host,
      List<Integer> candidates) {}

  public RuleMatcher(List<Rule> rules) {
    this(rules, null);
  }

  /** In a cluster, a rule matches a service under both of its spellings. */
  public RuleMatcher(List<Rule> rules, @Nullable ClusterSettings cluster) {
    this.cluster = cluster;
    this.rules = rules;
    index = new RuleIndex(rules);
  }

  /**
   * Null for what no rule judges: loopback traffic, and most visits to the proxy with no target.
   */
  public @Nullable Ruling judge(Attempt attempt) {
    List<Ruling> rulings = rulings(attempt);
    return rulings.isEmpty() ? null : rulings.get(0);
  }

  /**
   * Each host's violation by one attempt, so that a known one hides no other; or else the one
   * ruling that permits it. The first is the attempt's own.
   */
  List<Ruling> rulings(Attempt attempt) {
    List<Ruling> rulings = byRules(attempt);
    // Asking the site's own server for the time is no bypass, and no evidence of either route.
    return attempt.gotTime()
        ? rulings.stream()
            .filter(
                each ->
                    each.violation() == null || isNamed(each) || each.expected() == Rule.Via.NONE)
            .toList()
        : rulings;
  }

  private List<Ruling> byRules(Attempt attempt) {
    String host = attempt.host();
    if (host == null) {
      return attempt.route() == Route.PROXY
          ? targetless(attempt)
          : List.of(ruling(attempt, null, Finding.NO_RULE, Rule.Via.PROXY, List.of()));
    }
    if (attempt.route() == Route.DIRECT && Hosts.isLoopback(host)) {
      return List.of();
    }
    Ruling own = judgeAs(attempt, host);
    List<OtherHost> others = OtherHost.of(attempt);
    if (others.isEmpty()) {
      return List.of(own);
    }
    Set<Ruling> violations = new LinkedHashSet<>();
    if (isNamed(own) && own.violation() != null) {
      violations.add(own);
    }
    // The default rules and those for all hosts have judged it already, under its own host.
    for (OtherHost other : others) {
      Ruling ruling = judgeAs(attempt, other.host());
      if (isNamed(ruling) && ruling.violation() != null) {
        violations.add(ruling);
      }
      if (isNamed(ruling) && !isNamed(own) && other.mayExcuse()) {
        own = ruling;
      }
    }
    if (violations.isEmpty() || own.violation() != null) {
      violations.add(own);
    }
    return List.copyOf(violations);
  }

  /** Whether the host is the attempt's own, or another that a rule may judge it by. */
  public static boolean isAimedAt(Attempt attempt, String host) {
    return host.equals(attempt.host())
        || OtherHost.of(attempt).stream().anyMatch(other -> other.host().equals(host));
  }

  /** Whether a rule judged it that is about particular hosts. */
  boolean isNamed(Ruling ruling) {
    return ruling.rule() != Finding.NO_RULE && !rules.get(ruling.rule()).host().isCatchAll();
  }

  private Ruling judgeAs(Attempt attempt, String host) {
    List<Integer> candidates = candidates(attempt, host);
    Ruling asSent = choose(attempt, host, candidates);
    String path = attempt.path();
    if (path == null || Urls.resolveDots(path).equals(path)) {
      return asSent;
    }
    // Most servers read /a/../b as /b, and S3 does not. So that reading may add a violation, never
    // remove one.
    Ruling resolved =
        choose(attempt, host, candidates(attempt, host, PathPattern::matchesResolved));
    boolean named = asSent.violation() != null && asSent.rule() != Finding.NO_RULE;
    return resolved.violation() == null || named
        ? asSent
        : ruling(attempt, host, resolved.rule(), resolved.expected(), candidates);
  }

  private Ruling choose(Attempt attempt, String host, List<Integer> candidates) {
    if (candidates.isEmpty()) {
      Rule.Via usual = Hosts.isMetadata(host) ? Rule.Via.DIRECT : Rule.Via.PROXY;
      return ruling(attempt, host, Finding.NO_RULE, usual, candidates);
    }
    int chosen = candidates.get(0);
    for (int candidate : candidates) {
      Rule.Via route = rules.get(candidate).route();
      if (route == Rule.Via.NONE) {
        return ruling(attempt, host, candidate, route, candidates);
      }
      if (route.permits(attempt.route())) {
        chosen = candidate;
      }
    }
    return ruling(attempt, host, chosen, rules.get(chosen).route(), candidates);
  }

  /**
   * Whatever host it was meant for, a rule that forbids all contact could match it. A connection
   * that was merely opened and left, as a port check is, asked for nothing.
   */
  private List<Ruling> targetless(Attempt attempt) {
    for (int i = 0; attempt.outcome() != Outcome.ABORTED && i < rules.size(); i++) {
      if (forbidsAll(rules.get(i))) {
        return List.of(ruling(attempt, null, i, Rule.Via.NONE, List.of()));
      }
    }
    return List.of();
  }

  /** Whether it is {@code {host: "*", route: none}}. */
  static boolean forbidsAll(Rule rule) {
    return rule.route() == Rule.Via.NONE
        && rule.isUnconditional()
        && rule.host().toString().equals("*");
  }

  /**
   * The rules that could be the first to match: one at most when the path is known, and otherwise
   * every path rule for the host up to the first rule without a path.
   */
  List<Integer> candidates(Attempt attempt, String host) {
    return candidates(attempt, host, PathPattern::matches);
  }

  private List<Integer> candidates(
      Attempt attempt, String host, BiPredicate<PathPattern, String> matches) {
    String path = attempt.path();
    List<Integer> found = new ArrayList<>(1);
    List<String> names = cluster == null ? List.of(host) : cluster.spellings(host);
    List<Integer> near =
        names.size() == 1
            ? index.find(host, path)
            : names.stream()
                .flatMap(name -> index.find(name, path).stream())
                .distinct()
                .sorted()
                .toList();
    for (int i : near) {
      Rule rule = rules.get(i);
      if (names.stream().anyMatch(name -> rule.matchesTarget(attempt, name))
          && (rule.path() == null || path == null || matches.test(rule.path(), path))) {
        found.add(i);
        if (rule.path() == null || path != null) {
          break;
        }
      }
    }
    return found;
  }

  /** Whether a fetch with this ruling satisfies the rule at an index. */
  boolean satisfies(Fetch fetch, Ruling ruling, int index) {
    Rule rule = rules.get(index);
    // An alias is only a name that the client may have meant.
    boolean certain =
        Objects.equals(ruling.host(), fetch.attempt().host())
            || Objects.equals(ruling.host(), fetch.attempt().detail(Detail.ADDRESS));
    return certain
        && ruling.violation() == null
        && alike(ruling.rule(), index)
        && (rule.path() == null || fetch.attempt().path() != null)
        && fetch.satisfies(rule);
  }

  /** Whether a rule asks for the very status or outcome that this fetch had. */
  boolean isAskedFor(Fetch fetch, @Nullable Ruling ruling) {
    return ruling != null
        && ruling.rule() != Finding.NO_RULE
        && alikeFrom(ruling.rule()).stream()
            .anyMatch(
                i -> rules.get(i).asksForAnswer() && rules.get(i).matchesAnswer(fetch.attempt()));
  }

  /** A rule, and the later ones that share the attempts which it judges. */
  List<Integer> alikeFrom(int first) {
    return alikeLists.computeIfAbsent(
        first,
        key ->
            index.around(rules.get(first)).stream().filter(other -> alike(first, other)).toList());
  }

  /** Whether the attempts that one rule judges are the other's too. */
  boolean alike(int judging, int other) {
    if (judging == Finding.NO_RULE) {
      return false;
    }
    return judging == other || (judging < other && rules.get(judging).judgesLike(rules.get(other)));
  }

  private static Ruling ruling(
      Attempt attempt,
      @Nullable String host,
      int rule,
      Rule.Via expected,
      List<Integer> candidates) {
    FindingCode violation;
    if (expected.permits(attempt.route())) {
      violation = null;
    } else if (expected == Rule.Via.NONE) {
      violation = FindingCode.UNEXPECTED_CONTACT;
    } else if (attempt.route() == Route.DIRECT) {
      violation = FindingCode.BYPASS;
    } else {
      violation =
          host != null && Hosts.isMetadata(host)
              ? FindingCode.PROXIED_METADATA
              : FindingCode.UNEXPECTED_PROXY;
    }
    return new Ruling(rule, expected, violation, host, candidates);
  }
}
