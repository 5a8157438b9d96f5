package dev.proxyproof.internal.report.html;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts every fetch by its target and route, for the diagram. Its size is bounded. */
final class RouteTotals {
  /** Targets beyond this many are counted together. For violations the limit is twice as high. */
  static final int MAX_EDGES = 1_000;

  /** The target is empty for those that are counted together. */
  private record Edge(String target, Route route, @Nullable FindingCode violation) {}

  private record Count(long attempts, long arrived) {
    Count plus(Count other) {
      return new Count(attempts + other.attempts, arrived + other.arrived);
    }
  }

  private final Map<Edge, Count> edges = new LinkedHashMap<>();

  RouteTotals copy() {
    RouteTotals copy = new RouteTotals();
    copy.edges.putAll(edges);
    return copy;
  }

  void add(Fetch fetch, @Nullable FindingCode violation) {
    Attempt attempt = fetch.attempt();
    Edge edge = new Edge(fetch.target(), attempt.route(), violation);
    if (edges.size() >= (violation == null ? 1 : 2) * MAX_EDGES && !edges.containsKey(edge)) {
      edge = new Edge("", attempt.route(), violation);
    }
    edges.merge(edge, new Count(attempt.count(), attempt.isAnswered() ? 1 : 0), Count::plus);
  }

  List<Object> json() {
    List<Object> json = new ArrayList<>();
    edges.forEach(
        (edge, count) ->
            json.add(
                Json.object(
                    "target", edge.target(),
                    "route", edge.route(),
                    "violation", edge.violation(),
                    "attempts", count.attempts,
                    "arrived", count.arrived)));
    return json;
  }
}
