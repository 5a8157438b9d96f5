package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request that must not be made. A rule can forbid a path but no method, so the rule judges a
 * copy of the journal that has only the attempts which may have had that method.
 *
 * @param method null for any
 */
public record ForbiddenRequest(Rule rule, @Nullable String method) {
  public static ForbiddenRequest of(String method, String hosts, String path) {
    HostPattern pattern = HostPattern.parse(hosts);
    Rule wanted =
        new Rule(pattern, null, Rule.Via.ANY, method.equals("*") ? null : method, null, null, true);
    return new ForbiddenRequest(
        new Rule(pattern, PathPattern.parse(path), Rule.Via.NONE, null, null, null, false),
        wanted.method());
  }

  /** Why it does not hold; empty when it does. */
  public List<Finding> findings(Snapshot snapshot) {
    Set<Long> suspects =
        FetchJoiner.soFar(snapshot.entries()).stream()
            .map(Fetch::attempt)
            .filter(this::isSuspect)
            .map(Attempt::seq)
            .collect(Collectors.toSet());
    List<Entry> narrowed =
        snapshot.entries().stream()
            .map(
                entry ->
                    entry instanceof Attempt && !suspects.contains(entry.seq())
                        ? new Entry.Event(entry.seq(), entry.time(), "left-out", Map.of())
                        : entry)
            .toList();
    Evaluator.Check check = new Snapshot(snapshot.scenario(), narrowed).check(rule);
    return check.passed() ? snapshot.noTraffic() : check.findings();
  }

  /** A spare tunnel and the first leg of a login are known to have carried no request. */
  private boolean isSuspect(Attempt attempt) {
    if (attempt.kind() != Attempt.Kind.REQUEST) {
      return attempt.outcome() != Outcome.SERVED && attempt.outcome() != Outcome.AUTH_REQUIRED;
    }
    return method == null || attempt.method() == null || method.equalsIgnoreCase(attempt.method());
  }
}
