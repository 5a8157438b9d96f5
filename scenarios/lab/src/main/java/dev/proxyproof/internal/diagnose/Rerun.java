package dev.proxyproof.internal.diagnose;

import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Reach;
import dev.proxyproof.internal.verdict.Verdict;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One run of the workload, as far as a diagnosis needs it.
 *
 * @param settings what the workload was given, as the journal's start entry has it
 */
record Rerun(Scenario scenario, Verdict verdict, Reach reach, Map<String, String> settings) {
  /** Whether it fails for at least one of the other's reasons. */
  boolean repeats(Rerun other) {
    return !Collections.disjoint(errors(), other.errors());
  }

  /** Whether it has just the other's errors, and got as far. */
  boolean failsLike(Rerun other) {
    return errors().equals(other.errors())
        && wanted(other).allMatch(name -> progress(name) == other.progress(name));
  }

  private Set<String> errors() {
    return verdict.errors().stream()
        .map(error -> error.code() + " " + error.host())
        .collect(Collectors.toSet());
  }

  /** A pass is no fix where the workload merely gave up earlier. */
  boolean fixes(Rerun failed) {
    return verdict.passed() && wanted(failed).allMatch(name -> stillFetches(failed, name));
  }

  private boolean stillFetches(Rerun failed, String name) {
    Reach.Target before = Objects.requireNonNull(failed.reach.targets().get(name));
    Reach.Target now = reach.targets().get(name);
    if (now == null || now.fetches().size() < before.fetches().size()) {
      return false;
    }
    boolean wasAnError =
        before.stopped() != null
            && failed.verdict.errors().stream()
                .anyMatch(error -> before.host().equals(error.host()));
    // Another client's fetches from the same host must not stand in for the one that failed.
    return !wasAnError || now.reached() > before.reached() || now.servedThoseStoppedIn(before);
  }

  /** Whether some fetch got further than in the other run, and none less far. */
  boolean improvesOn(Rerun other) {
    int[] gains = wanted(other).mapToInt(name -> progress(name) - other.progress(name)).toArray();
    return IntStream.of(gains).allMatch(gain -> gain >= 0)
        && IntStream.of(gains).anyMatch(gain -> gain > 0);
  }

  private int progress(String name) {
    Reach.Target target = reach.targets().get(name);
    if (target == null) {
      return 0;
    }
    return target.violation() != null
        ? 1
        : target.stopped() != null || target.reached() == 0 ? 2 : 3;
  }

  /** A wrong proxy that the workload was told to use is no fetch of its own. */
  private Stream<String> wanted(Rerun failed) {
    return failed.reach.targets().entrySet().stream()
        .filter(target -> !wasOwnProxy(failed, target.getValue().host()))
        .filter(
            target ->
                failed.settings.entrySet().stream()
                    .noneMatch(setting -> namesAsProxy(setting, target.getValue().host())))
        .map(Map.Entry::getKey);
  }

  /** A variable named a proxy if the lab's URL in its place lets the workload reach a new host. */
  private boolean wasOwnProxy(Rerun failed, String host) {
    return failed.scenario.run().env().entrySet().stream()
            .anyMatch(
                variable ->
                    Suggestions.PROXY_URL.equals(scenario.run().env().get(variable.getKey()))
                        && Suggestions.server(variable.getValue())
                            .filter(named -> named.host().equals(host))
                            .isPresent())
        && reach.targets().entrySet().stream()
            .anyMatch(
                target ->
                    target.getValue().reached() > 0
                        && !failed.reach.targets().containsKey(target.getKey()));
  }

  private static boolean namesAsProxy(Map.Entry<String, String> setting, String host) {
    return setting.getKey().matches("(?i)proxy|env\\.(https?|all)_proxy|.*proxyHost")
        && setting.getValue().matches("(\\w+://)?" + Pattern.quote(host) + "(:\\d+)?/?");
  }
}
