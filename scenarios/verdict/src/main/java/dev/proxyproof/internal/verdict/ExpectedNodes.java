package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.explain.Remedies;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.simulator.kubernetes.KubernetesSettings;
import dev.proxyproof.journal.Route;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which of the expected nodes have asked the Kubernetes API to join, and what stopped the rest. */
final class ExpectedNodes implements Consumer<Entry> {
  private static final Set<String> ASKING = Set.of("client-csr", "serving-csr", "registered");

  private final @Nullable KubernetesSettings cluster;
  private final Set<String> absent = new LinkedHashSet<>();
  private final Map<String, Attempt> lastFailures = new HashMap<>();

  ExpectedNodes(@Nullable KubernetesSettings cluster) {
    this.cluster = cluster;
    if (cluster != null) {
      absent.addAll(cluster.expectedNodes());
    }
  }

  @Override
  public void accept(Entry entry) {
    if (cluster == null || absent.isEmpty()) {
      return;
    }
    if (entry instanceof Entry.Event event
        && event.kind().equals(Entry.Event.NODE)
        && ASKING.contains(event.fields().getOrDefault("step", ""))) {
      absent.remove(event.fields().get("name"));
    } else if (entry instanceof Attempt attempt && Fetch.of(attempt).isFailure()) {
      String node = cluster.nodeBehind(attempt);
      if (node != null) {
        lastFailures.put(node, attempt);
      }
    }
  }

  boolean expectsAny() {
    return cluster != null && !cluster.nodes().isEmpty();
  }

  boolean isComplete() {
    return absent.isEmpty();
  }

  List<Finding> missing(RuleMatcher matcher, Remedies remedies) {
    return absent.stream().map(node -> finding(node, matcher, remedies)).toList();
  }

  private Finding finding(String node, RuleMatcher matcher, Remedies remedies) {
    String message = "node " + node + " never asked to join";
    Attempt attempt = lastFailures.get(node);
    if (attempt == null) {
      String remedy =
          "no failed attempt could be traced to it; check that it started, the name that it gives,"
              + " and its address under kubernetes.nodes";
      return Finding.ofRun(FindingCode.NODE_MISSING, message, remedy, List.of());
    }
    Fetch fetch = Fetch.of(attempt);
    RuleMatcher.Ruling ruling = matcher.judge(attempt);
    FindingCode violation = ruling == null ? null : ruling.violation();
    String remedy =
        violation == FindingCode.BYPASS
            ? remedies.bypass(attempt)
            : violation == FindingCode.UNEXPECTED_PROXY
                ? remedies.proxied(attempt, null)
                : remedies.failure(attempt);
    return new Finding(
        FindingCode.NODE_MISSING,
        attempt.host(),
        "%s: it tried %s %s, which ended as %s"
            .formatted(
                message,
                fetch.target(),
                attempt.route() == Route.PROXY ? "through the proxy" : "directly",
                fetch.result()),
        null,
        Senders.of(attempt),
        remedy,
        List.of(attempt.seq()),
        1,
        Finding.NO_RULE);
  }
}
