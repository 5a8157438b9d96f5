package dev.proxyproof.internal.diagnose;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.run.ScenarioRunner;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs one failed scenario again with changes, each set of them once, within the limits. */
final class Trials {
  static final int MAX_TRIALS = 30;

  /**
   * No trial begins after this long, or after five times the failed run's length if that is more.
   */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final SourceLocation SOURCE = SourceLocation.named("--diagnose");

  private final ScenarioRunner runner;
  private final Definition definition;
  private final Function<ScenarioRunner.Finished, Verdict> judge;
  private final Consumer<String> progress;
  private final long deadline;
  private final Map<Set<Change>, Rerun> done = new HashMap<>();
  private final Set<String> variables = new LinkedHashSet<>();

  /** No further trial may run. */
  static final class Stopped extends Exception {
    private static final long serialVersionUID = 1;

    private Stopped(String why) {
      super(why);
    }
  }

  Trials(
      ScenarioRunner runner,
      Definition definition,
      Function<ScenarioRunner.Finished, Verdict> judge,
      Duration firstRun,
      Consumer<String> progress) {
    this.runner = runner;
    this.definition = definition;
    this.judge = judge;
    this.progress = progress;
    deadline = System.nanoTime() + Math.max(PATIENCE.toNanos(), 5 * firstRun.toNanos());
  }

  Rerun of(Definition ran, ScenarioRunner.Finished run) {
    return new Rerun(ran.scenario(), judge.apply(run), run.reach(), run.settings());
  }

  /**
   * @param quickly whether to end the run at its first error of route, where only a pass matters
   */
  Rerun with(List<Change> changes, boolean quickly) throws Stopped {
    Rerun known = done.get(Set.copyOf(changes));
    if (known != null) {
      return known;
    }
    if (done.size() >= MAX_TRIALS) {
      throw new Stopped("at the limit of " + MAX_TRIALS + " trials");
    }
    List<String> names = List.copyOf(Change.combine(changes).keySet());
    String what = names.size() > 4 ? names.size() + " variables" : String.join(", ", names);
    Rerun rerun =
        run(
            "trial " + (done.size() + 1) + ", with " + what,
            Map.of("run", Change.keys(changes, definition.scenario().run())),
            quickly);
    variables.addAll(names);
    done.put(Set.copyOf(changes), rerun);
    return rerun;
  }

  Rerun unchanged() throws Stopped {
    return run("again, unchanged", Map.of(), true);
  }

  Rerun withOpenNetwork() throws Stopped {
    return run("with the network open", Map.of("network", Map.of("direct", "open")), false);
  }

  private Rerun run(String what, Map<String, Object> overlay, boolean quickly) throws Stopped {
    if (System.nanoTime() - deadline > 0) {
      throw new Stopped("at the time limit");
    }
    try {
      Definition changed = definition.with(Node.of(overlay, SOURCE));
      ScenarioRunner.Finished run =
          runner.run(changed, new Journal(), new ScenarioRunner.Unattended(null, quickly));
      if (run.stop() == Entry.Stop.INTERRUPTED) {
        throw new Stopped("when it was interrupted");
      }
      Rerun rerun = of(changed, run);
      List<Finding> errors = rerun.verdict().errors();
      progress.accept(
          "proxyproof: diagnosing: "
              + what
              + ": "
              + (errors.isEmpty() ? "passes" : EnumNames.of(errors.get(0).code())));
      return rerun;
    } catch (BadInput | CannotRun e) {
      // The verdict stands, so this must not become the command's own error.
      throw new Stopped("as a trial could not run (" + e.getMessage() + ")");
    }
  }

  int count() {
    return done.size();
  }

  List<String> variables() {
    return List.copyOf(variables);
  }
}
