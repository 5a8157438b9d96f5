package dev.proxyproof.internal.matrix;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.diagnose.Diagnoser;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.networks.Networks;
import dev.proxyproof.internal.report.MatrixReports;
import dev.proxyproof.internal.report.MatrixTable;
import dev.proxyproof.internal.report.NetworkResult;
import dev.proxyproof.internal.report.Outputs;
import dev.proxyproof.internal.run.ScenarioRunner;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.KnownFinding;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.NetworkUse;
import dev.proxyproof.internal.verdict.NetworkVerdict;
import dev.proxyproof.internal.verdict.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One scenario in several networks. The plain one runs first, as the others are judged against it.
 */
public final class Matrix {
  private final Definition base;
  private final String title;
  private final @Nullable Path out;
  private final Set<String> chosen;
  private final List<Network> all;
  private final Map<String, Definition> definitions = new ConcurrentHashMap<>();
  private final Map<String, ScenarioRunner.Finished> runs = new ConcurrentHashMap<>();
  private volatile NetworkVerdict.@Nullable Run plain;
  private volatile boolean plainExitStands;

  /**
   * A failure in one of the chosen networks fails the matrix.
   *
   * @throws BadInput if one of them does not fit the scenario, which must not wait for the others
   *     to run
   */
  public Matrix(
      Definition base, String title, Networks networks, List<Network> chosen, @Nullable Path out) {
    this.base = base;
    this.title = title;
    this.chosen = chosen.stream().map(Network::name).collect(Collectors.toSet());
    this.out = out;
    all =
        Stream.concat(Stream.of(networks.plain()), chosen.stream().filter(each -> !each.isPlain()))
            .toList();
    for (KnownFinding known : base.scenario().known()) {
      known.network().forEach(name -> networks.named(name, base.source().field("known").place()));
    }
    chosen.stream()
        .filter(each -> !each.lacksProxyIn(base.scenario()))
        .forEach(each -> each.applyTo(base));
  }

  /** Plain, and then the chosen ones. */
  public List<Network> networks() {
    return all;
  }

  /** Runs plain alone and then the others, shows their rows in order, and writes the reports. */
  public List<NetworkResult> runAll(
      RunnerPool pool, MatrixTable table, BooleanSupplier interrupted) {
    List<NetworkResult> results = new ArrayList<>(all.stream().map(NetworkResult::notRun).toList());
    report(results);
    Function<Network, Supplier<NetworkResult>> start =
        network ->
            pool.submit(
                runner ->
                    interrupted.getAsBoolean()
                        ? NetworkResult.notRun(network)
                        : run(network, runner));
    List<Supplier<NetworkResult>> started = new ArrayList<>(List.of(start.apply(all.get(0))));
    try {
      for (int i = 0; i < all.size() && !interrupted.getAsBoolean(); i++) {
        table.begin(all.get(i));
        results.set(i, started.get(i).get());
        table.finish(results.get(i));
        if (results.get(i).result() == NetworkResult.Result.NOT_RUN) {
          break;
        }
        if (i == 0) {
          all.stream().skip(1).map(start).forEach(started::add);
        }
      }
    } catch (RuntimeException e) {
      table.abandon();
      throw e;
    } finally {
      if (results.stream()
          .skip(1)
          .allMatch(each -> each.result() == NetworkResult.Result.NOT_APPLICABLE)) {
        // Or a workload that fails before its first fetch would pass.
        results.set(0, results.get(0).gating());
      }
      report(results);
    }
    table.end(results);
    return results;
  }

  /** Several may run at once, each with its own runner. */
  private NetworkResult run(Network network, ScenarioRunner runner) {
    String whyNot = whyNotApplicable(network);
    if (whyNot != null) {
      return NetworkResult.notApplicable(network, whyNot);
    }
    Definition definition = expectingExit(network, network.applyTo(base));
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
      String unproved = NetworkUse.whyUnproved(network, definition.scenario(), run.reach());
      if (unproved != null && verdict.passed()) {
        return NetworkResult.notApplicable(network, unproved);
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
    return NetworkUse.whyNotApplicable(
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
      String notes = network.isPlain() ? openNotes(run.verdict()) : "";
      String both = remark.isEmpty() || notes.isEmpty() ? remark + notes : remark + "; " + notes;
      return new NetworkResult(network, NetworkResult.Result.PASSED, both, verdict, gates, null);
    }
    Finding first = verdict.errors().get(0);
    String cause = EnumNames.of(first.code()) + ": " + first.message();
    boolean excused =
        known.isPresent()
            && verdict.errors().stream().map(Finding::code).noneMatch(KnownFinding::discreditsRun);
    return new NetworkResult(
        network,
        excused ? NetworkResult.Result.KNOWN : NetworkResult.Result.FAILED,
        cause,
        verdict,
        gates,
        null);
  }

  /** No other network fails for a note that plain has too, so plain's row must show them. */
  private static String openNotes(Verdict verdict) {
    List<Finding> notes =
        verdict.findings().stream()
            .filter(each -> each.severity() == Finding.Severity.OPEN)
            .toList();
    return notes.isEmpty()
        ? ""
        : "--strict would fail on %s: %s"
            .formatted(
                notes.stream()
                    .map(note -> EnumNames.of(note.code()))
                    .distinct()
                    .collect(Collectors.joining(", ")),
                notes.get(0).message());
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
            network,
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
