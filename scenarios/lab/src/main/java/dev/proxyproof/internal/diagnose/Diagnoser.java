package dev.proxyproof.internal.diagnose;

import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.report.Diagnosis;
import dev.proxyproof.internal.run.ScenarioRunner;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches for the smallest change that makes a failed run pass. It knows no client: it applies all
 * that the evidence suggests at once, and then takes away what the pass does not need.
 */
public final class Diagnoser {
  private static final int MAX_OPEN_FETCHES = 100;

  private final Trials trials;
  private final Rerun failed;
  private final @Nullable Network network;

  /** The smallest set of changes that has passed so far. */
  private @Nullable List<Change> best;

  /** The changes that got the workload furthest without a pass, and their run. */
  private List<Change> helpful = List.of();

  private Rerun furthest;

  private Diagnoser(Trials trials, Rerun failed, @Nullable Network network) {
    this.network = network;
    this.trials = trials;
    this.failed = failed;
    furthest = failed;
  }

  /** Whether running it again with other variables could tell anything. */
  public static boolean canHelp(ScenarioRunner runner, Definition definition, Verdict verdict) {
    return !verdict.passed()
        && !verdict.succeeded()
        && runner.readsVariables(definition.scenario())
        && verdict.errors().stream().noneMatch(error -> error.code() == FindingCode.INVALID_CONFIG);
  }

  /**
   * Runs the trials, and sums them up.
   *
   * @param network the one of a matrix that it ran in, whose own settings no trial changes
   * @param judge gives the verdict on a run, the failed one included
   */
  public static Diagnosis diagnose(
      ScenarioRunner runner,
      Definition definition,
      @Nullable Network network,
      ScenarioRunner.Finished run,
      Function<ScenarioRunner.Finished, Verdict> judge,
      Consumer<String> progress) {
    Trials trials = new Trials(runner, definition, judge, run.length(), progress);
    return new Diagnoser(trials, trials.of(definition, run), network).diagnose();
  }

  private Diagnosis diagnose() {
    if (suggestions().isEmpty()) {
      return withoutFix(
          Suggestions.after(failed.scenario().run(), failed).isEmpty()
              ? "no change was tried, as nothing points to a proxy or CA setting; see the remedies above"
              : "no change was tried, as each would undo this network's own settings",
          List.of());
    }
    try {
      if (!trials.unchanged().repeats(failed)) {
        return withoutFix(
            "no change was tried, as the failure does not repeat; the workload may keep a cache, or read its standard input",
            List.of());
      }
      search();
      if (best != null) {
        List<Change> needed = reduce(List.of(), best, false);
        passes(needed);
        return withFix("");
      }
      return explainFailure();
    } catch (Trials.Stopped stopped) {
      return best != null
          ? withFix(", and stopped " + stopped.getMessage() + ", so less may do")
          : withoutFix(
              "no fix was found; tried " + changes() + ", and stopped " + stopped.getMessage(),
              List.of());
    }
  }

  private List<Change> suggestions() {
    return Suggestions.after(failed.scenario().run(), furthest).stream()
        .filter(change -> !helpful.contains(change))
        .filter(change -> network == null || !NetworkLimits.undoes(change, network, failed))
        .toList();
  }

  /** One fault may hide the next, as a bypass hides a refused certificate. */
  private void search() throws Trials.Stopped {
    boolean advanced = true;
    while (advanced && best == null) {
      List<Change> all = suggestions();
      advanced = !all.isEmpty() && advances(all);
      // One of them may spoil another, which shows as a failure of another kind.
      if (!advanced
          && all.size() > 1
          && !trials.with(plus(helpful, all), false).failsLike(furthest)) {
        for (int i = 0; i < all.size() && !advanced; i++) {
          advanced = advances(List.of(all.get(i)));
        }
      }
    }
  }

  private boolean advances(List<Change> more) throws Trials.Stopped {
    List<Change> changes = plus(helpful, more);
    Rerun rerun = trials.with(changes, false);
    if (rerun.fixes(failed)) {
      best = changes;
      return true;
    }
    if (!rerun.improvesOn(furthest)) {
      return false;
    }
    helpful = changes;
    furthest = rerun;
    return true;
  }

  private boolean passes(List<Change> changes) throws Trials.Stopped {
    boolean passes = trials.with(changes, true).fixes(failed);
    if (passes && (best == null || changes.size() <= best.size())) {
      best = changes;
    }
    return passes;
  }

  /**
   * Those of the candidates that a pass needs beside the kept ones, by halving (Junker's
   * QuickXplain). It prefers earlier candidates.
   */
  private List<Change> reduce(List<Change> kept, List<Change> candidates, boolean keptGrew)
      throws Trials.Stopped {
    if (keptGrew && passes(kept)) {
      return List.of();
    }
    if (candidates.size() == 1) {
      return candidates;
    }
    List<Change> first = candidates.subList(0, candidates.size() / 2);
    List<Change> ofSecond =
        reduce(plus(kept, first), candidates.subList(first.size(), candidates.size()), true);
    return plus(reduce(plus(kept, ofSecond), first, !ofSecond.isEmpty()), ofSecond);
  }

  private static List<Change> plus(List<Change> first, List<Change> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private Diagnosis withFix(String remark) {
    List<Change> changes = Objects.requireNonNull(best);
    Map<String, String> env = new LinkedHashMap<>();
    List<String> unset = new ArrayList<>();
    Change.combine(changes)
        .forEach(
            (name, value) -> {
              if (value == null) {
                unset.add(name);
              } else {
                boolean known =
                    value.equals("${proxy.url}") && failed.scenario().proxy().auth() == null;
                env.put(name, known ? failed.settings().getOrDefault("proxy", value) : value);
              }
            });
    // Whoever pastes it must also stop removing what it sets.
    List<String> removed =
        env.keySet().stream().filter(failed.scenario().run().unset()::contains).toList();
    String what = changes.stream().map(Change::description).collect(Collectors.joining(", and "));
    String summary =
        "passes with "
            + what
            + "; tried "
            + changes()
            + remark
            + (removed.isEmpty()
                ? ""
                : ". Take " + String.join(", ", removed) + " out of run.unset");
    return new Diagnosis(
        trials.count(), summary, new Diagnosis.Fix(env, unset), trials.variables(), List.of());
  }

  private Diagnosis explainFailure() throws Trials.Stopped {
    List<Finding> left = furthest.verdict().errors();
    if (!helpful.isEmpty()) {
      String then =
          left.isEmpty() ? "it no longer makes all of its fetches" : left.get(0).message();
      return withoutFix(
          "no change makes it pass; tried " + changes() + ". Some get it further, but then " + then,
          List.of());
    }
    if (left.stream().noneMatch(error -> error.code().isWrongRoute())
        && furthest.verdict().findings().stream()
            .noneMatch(finding -> finding.code() == FindingCode.UNTRUSTED_CA)) {
      return withoutFix(
          "no change makes it pass; tried " + changes() + ". See the remedies above", List.of());
    }
    boolean blocked =
        failed.scenario().network().direct() != NetworkSettings.Direct.OPEN
            && left.stream().anyMatch(error -> error.code() == FindingCode.BYPASS);
    return withoutFix(
        "no change makes it pass, so the cause is in the program, its arguments or its own settings files; tried "
            + changes(),
        blocked ? directFetches(trials.withOpenNetwork()) : List.of());
  }

  private static List<String> directFetches(Rerun open) {
    return open.reach().targets().values().stream()
        .filter(target -> target.violation() == FindingCode.BYPASS)
        .flatMap(target -> target.fetches().stream())
        .limit(MAX_OPEN_FETCHES)
        .toList();
  }

  private Diagnosis withoutFix(String summary, List<String> withOpenNetwork) {
    return new Diagnosis(trials.count(), summary, null, trials.variables(), withOpenNetwork);
  }

  private String changes() {
    return trials.count() + (trials.count() == 1 ? " change" : " changes");
  }
}
