package dev.proxyproof.internal.run;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.Session;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Reach;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Follows one run's journal: it says when to stop the workload, and what came of it. */
final class RunWatcher implements Session.StopRequest {
  private final long began = System.nanoTime();
  private final Scenario scenario;
  private final Journal journal;
  private final BooleanSupplier interrupted;
  private final boolean untilWrongRoute;
  private final Evaluator evaluator;
  private final Reach reach;
  private volatile Map<String, String> settings = Map.of();
  private long judgedUpTo;

  RunWatcher(
      Scenario scenario, Journal journal, BooleanSupplier interrupted, boolean untilWrongRoute) {
    this.scenario = scenario;
    this.journal = journal;
    this.interrupted = interrupted;
    this.untilWrongRoute = untilWrongRoute;
    evaluator = Evaluator.watching(scenario, journal);
    reach = new Reach(scenario);
    journal.subscribe(
        reach.andThen(
            entry -> {
              if (entry instanceof Entry.Start start) {
                settings = start.settings();
              }
            }));
  }

  @Override
  public Entry.@Nullable Stop reason() {
    if (interrupted.getAsBoolean()) {
      return Entry.Stop.INTERRUPTED;
    }
    boolean met =
        scenario.run().until() == RunSettings.Until.EXPECTATIONS && evaluator.expectationsMet();
    return met || (untilWrongRoute && tookWrongRoute()) ? Entry.Stop.EXPECTATIONS : null;
  }

  private boolean tookWrongRoute() {
    long before = judgedUpTo;
    judgedUpTo = journal.lastSeq();
    return judgedUpTo > before
        && evaluator.verdictSoFar().errors().stream()
            .anyMatch(error -> error.code().isWrongRoute());
  }

  ScenarioRunner.Finished finished(Workload.Result result, String caBundle) {
    return new ScenarioRunner.Finished(
        evaluator.verdict(),
        reach,
        result.stop(),
        result.exit(),
        settings,
        Duration.ofNanos(System.nanoTime() - began),
        caBundle);
  }
}
