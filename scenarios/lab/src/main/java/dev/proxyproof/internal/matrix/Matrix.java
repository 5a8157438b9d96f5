package dev.proxyproof.internal.matrix;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.diagnose.Diagnoser;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.report.MatrixReports;
import dev.proxyproof.internal.report.NetworkResult;
import dev.proxyproof.internal.report.Outputs;
import dev.proxyproof.internal.run.ScenarioRunner;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.KnownFinding;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.NetworkVerdict;
import dev.proxyproof.internal.verdict.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One scenario in several networks. The plain one runs first, as the others are judged against it.
 */
public final class Matrix {
  private final Definition base;
  private final String title;
  private final @Nullable Path out;
  private final Set<String> chosen;
  private final Map<String, Definition> definitions = new ConcurrentHashMap<>();
  private final Map<String, ScenarioRunner.Finished> runs = new ConcurrentHashMap<>();
  private volatile NetworkVerdict.@Nullable Run plain;
  private volatile boolean plainExitStands;

  /** A failure in one of the chosen networks fails the matrix. */
  public Matrix(Definition base, String title, List<Network> chosen, @Nullable Path out) {
    this.base = base;
    this.title = title;
    this.chosen = chosen.stream().map(Network::name).collect(Collectors.toSet());
    this.out = out;
  }

  /**
   * Runs one network, unless it does not apply. Several may run at once, each with its own runner.
   */
  public NetworkResult run(Network network, ScenarioRunner runner) {
    String whyNot = whyNotApplicable(network);
    if (whyNot != null) {
      return new NetworkResult(
          network, NetworkResult.Result.NOT_APPLICABLE, whyNot, null, false, null);
    }
    Definition definition = expectingExit(network, network.over(base));
    Path folder = out == null ? null : out.resolve(network.name());
    Journal journal = new Journal();
    try (Outputs outputs = folder == null ? null : Outputs.recording(folder, journal)) {
      ScenarioRunner.Finished run =
          runner.run(
              definition,
              journal,
              new ScenarioRunner.Unattended(
                  folder == null ? null : folder.resolve(Outputs.WORKLOAD_LOG), false));
      if (run.stop() == Entry.Stop.INTERRUPTED) {
        return NetworkResult.notRun(network);
      }
      Verdict verdict = judge(network, definition, run);
      if (network.isPlain()) {
        plainExitStands =
            verdict.errors().stream()
                .noneMatch(error -> error.code() == FindingCode.WORKLOAD_FAILED);
        plain = run.forMatrix();
      }
      if (outputs != null) {
        outputs.finish(title, definition, run.caBundle(), verdict);
      }
      definitions.put(network.name(), definition);
      runs.put(network.name(), run);
      return result(network, verdict, run);
    }
  }

  private @Nullable String whyNotApplicable(Network network) {
    if (network.isPlain()) {
      return null;
    }
    if (network.lacksProxyIn(base.scenario())) {
      return "the scenario has no proxy";
    }
    return NetworkVerdict.whyNotApplicable(
        network, base.scenario(), Objects.requireNonNull(plain).reach());
  }

  private Definition expectingExit(Network network, Definition definition) {
    NetworkVerdict.Run reference = plain;
    Object exit =
        network.about().ending() == Network.Ending.FAILS
            ? "any"
            : reference != null && plainExitStands ? reference.exit() : null;
    return exit == null
        ? definition
        : definition.with(
            Node.of(Map.of("run", Map.of("exit", exit)), SourceLocation.named("matrix")));
  }

  private Verdict judge(Network network, Definition definition, ScenarioRunner.Finished run) {
    return network.isPlain()
        ? NetworkVerdict.ofPlain(
            run.forMatrix(), base.scenario().strict() || !base.source().at("run.exit").isNull())
        : NetworkVerdict.of(
            network, definition.scenario(), run.forMatrix(), Objects.requireNonNull(plain));
  }

  private NetworkResult result(Network network, Verdict verdict, ScenarioRunner.Finished run) {
    Optional<KnownFinding> known =
        base.scenario().known().stream()
            .filter(entry -> entry.code() == null && entry.network().contains(network.name()))
            .findFirst();
    boolean gates = chosen.contains(network.name());
    if (verdict.passed()) {
      String remark =
          known.isPresent()
              ? "it is known to fail; take it out of known"
              : run.verdict().errors().isEmpty() || !network.isPlain()
                  ? ""
                  : "it exits with "
                      + run.exit()
                      + " after a 404; serve its hosts to try what follows";
      return new NetworkResult(network, NetworkResult.Result.PASSED, remark, verdict, gates, null);
    }
    Finding first = verdict.errors().get(0);
    String cause = EnumNames.of(first.code()) + ": " + first.message();
    // No baseline excuses a run that cannot be trusted.
    boolean excused =
        known.isPresent()
            && verdict.errors().stream()
                .noneMatch(
                    error ->
                        error.code() == FindingCode.JOURNAL_INCOMPLETE
                            || error.code() == FindingCode.INVALID_CONFIG);
    return new NetworkResult(
        network,
        excused ? NetworkResult.Result.KNOWN : NetworkResult.Result.FAILED,
        cause,
        verdict,
        gates,
        null);
  }

  /** The row with its diagnosis, if it failed in a way that other variables could mend. */
  public NetworkResult diagnose(
      NetworkResult row, ScenarioRunner runner, Consumer<String> progress) {
    Network network = row.network();
    Definition definition = definitions.get(network.name());
    if (definition == null
        || row.verdict() == null
        || row.result() != NetworkResult.Result.FAILED
        || !Diagnoser.canHelp(runner, definition, row.verdict())) {
      return row;
    }
    return row.with(
        Diagnoser.diagnose(
            runner,
            definition,
            Objects.requireNonNull(runs.get(network.name())),
            run -> judge(network, definition, run),
            progress));
  }

  /** Writes the files that cover all networks, if there is a folder. */
  public void report(List<NetworkResult> results) {
    if (out != null) {
      MatrixReports.write(out, title, results, definitions);
    }
  }
}
