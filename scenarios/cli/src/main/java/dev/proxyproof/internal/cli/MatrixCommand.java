package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.matrix.Matrix;
import dev.proxyproof.internal.matrix.RunnerPool;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.networks.Networks;
import dev.proxyproof.internal.report.MatrixTable;
import dev.proxyproof.internal.report.NetworkResult;
import dev.proxyproof.internal.report.OutFolder;
import dev.proxyproof.internal.report.Terminal;
import dev.proxyproof.internal.run.ScenarioRunner;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Finding;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis =
        "proxyproof matrix [SCENARIO] [--only NAME,...] [--skip NAME,...] [--list] [--jobs N] [--strict] [--diagnose] [--out DIR] [-- COMMAND...]",
    description = {
      "Runs a program in each kind of customer network, and prints a row for each. The networks are laid over the scenario, if there is one.",
      ""
    },
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  proxyproof matrix -- curl -f https://example.com/     every network",
      "  proxyproof matrix scenario.yaml --only ntlm           one, with its findings",
      "  proxyproof matrix --list                              what each network asks",
      "",
      "Exit status: 0 passed, 1 a chosen network failed, 2 bad usage, 3 the lab cannot run here."
    })
final class MatrixCommand implements Callable<Integer>, TakesCommand {
  private static final int MAX_JOBS = 64;
  private static final int MAX_FINDINGS = 10;

  @Parameters(
      arity = "0..1",
      paramLabel = "SCENARIO",
      description = "A YAML or JSON file, or a name from 'proxyproof list'.")
  @Nullable String scenario;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Only these networks, and plain as the reference.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "NAME",
      description = "All but these networks.")
  List<String> skip = new ArrayList<>();

  @Option(names = "--list", description = "Describe the networks, and run nothing.")
  boolean list;

  @Option(
      names = "--networks",
      paramLabel = "FILE",
      description = "Add networks of your own. Can be repeated.")
  List<Path> own = new ArrayList<>();

  @Option(
      names = "--case",
      paramLabel = "NAME",
      description = "Lay this case over the scenario first.")
  @Nullable String caseName;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "How many networks run at once. They share the working folder. Default: 1.")
  int jobs = 1;

  @Option(
      names = "--diagnose",
      description = "Search for a fix in each network that fails, by running the program again.")
  boolean diagnose;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write the reports here, and each network's into DIR/NAME/.")
  @Nullable Path out;

  @Mixin TimeoutOption timeout = new TimeoutOption();

  @Mixin StrictOption strict = new StrictOption();

  private List<String> command = List.of();

  @Override
  public void command(List<String> words) {
    command = words;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (list) {
      chosen(networks()).forEach(MatrixCommand::describe);
      return Exit.PASSED;
    }
    return Interruption.guard(
        interrupted -> {
          Supplier<ScenarioRunner> runners =
              () -> new ScenarioRunner(command, line -> {}, interrupted);
          try (OutFolder folder = out == null ? null : OutFolder.lock(out);
              ScenarioRunner runner = runners.get()) {
            if (folder != null) {
              // Before anything is read, so that no old pass outlives a mistake.
              folder.clear(List.of());
            }
            Networks networks = networks();
            List<Network> chosen = chosen(networks);
            Matrix matrix =
                new Matrix(
                    runner.forWorkload(definition(runner)),
                    scenario != null ? scenario : new File(command.get(0)).getName(),
                    networks,
                    chosen,
                    out);
            if (folder != null) {
              folder.clear(matrix.networks().stream().map(Network::name).toList());
            }
            try (RunnerPool pool = new RunnerPool(runner, runners, jobs)) {
              MatrixTable table = new MatrixTable(Terminal.stdout(), matrix.networks());
              return conclude(matrix, matrix.runAll(pool, table, interrupted), runner, interrupted);
            }
          }
        });
  }

  private Networks networks() {
    return new Networks(own.stream().map(Documents::read).toList());
  }

  private List<Network> chosen(Networks networks) {
    return networks.choose(
        only, SourceLocation.named("--only"), skip, SourceLocation.named("--skip"));
  }

  private static void describe(Network network) {
    System.out.println(network.name());
    Stream.of(
            network.about().who(),
            network.about().must() == null ? null : "To pass: " + network.about().must())
        .filter(Objects::nonNull)
        .forEach(line -> System.out.println("    " + Printable.of(line.strip())));
  }

  private Definition definition(ScenarioRunner runner) {
    if (jobs < 1 || jobs > MAX_JOBS) {
      throw new BadInput("--jobs is a number from 1 to " + MAX_JOBS);
    }
    if (scenario == null && (command.isEmpty() || caseName != null)) {
      throw new BadInput(
          caseName != null
              ? "--case picks a case of a scenario; name the scenario too"
              : "name a scenario, or give a command after '--', like: proxyproof matrix -- curl https://example.com/");
    }
    Definition definition =
        timeout.applyTo(
            scenario == null ? Definition.empty() : Catalog.open(scenario).select(caseName));
    if (runner.bootsVm(definition.scenario())) {
      throw new BadInput(
          "the matrix tells a program of each network by its variables, which a VM does not have; write the networks as cases of the scenario, and use 'proxyproof run'");
    }
    if (!runner.hasWorkload(definition.scenario())) {
      throw new BadInput(
          scenario
              + " has nothing to run; add run.command, name a case with --case, or give a command after '--'");
    }
    return strict.applyTo(definition);
  }

  private int conclude(
      Matrix matrix,
      List<NetworkResult> results,
      ScenarioRunner runner,
      BooleanSupplier interrupted) {
    if (results.stream().anyMatch(each -> each.result() == NetworkResult.Result.NOT_RUN)) {
      return Exit.INTERRUPTED;
    }
    Terminal terminal = Terminal.stdout().withoutFetches();
    List<NetworkResult> failed = results.stream().filter(NetworkResult::failsTheMatrix).toList();
    for (NetworkResult row : failed) {
      NetworkResult diagnosed =
          diagnose && !interrupted.getAsBoolean()
              ? matrix.diagnose(row, runner, System.err::println)
              : row;
      results.set(results.indexOf(row), diagnosed);
      if (failed.size() == 1 || diagnosed.diagnosis() != null) {
        System.out.println();
        terminal.heading(row.network().name());
      }
      if (failed.size() == 1) {
        System.out.println(
            Finding.text(
                Objects.requireNonNull(row.verdict()).errors().stream()
                    .limit(MAX_FINDINGS)
                    .toList()));
        if (!row.network().isPlain()) {
          terminal.hint(
              "a scenario cannot undo this network's settings; to accept its failure, use --skip or known");
        }
      }
      if (diagnosed.diagnosis() != null) {
        System.out.println(diagnosed.diagnosis().text());
      }
    }
    if (diagnose) {
      matrix.report(results);
    } else if (failed.size() > 1) {
      terminal.hint(
          "--only NAME shows a network's findings and remedies, and --diagnose searches for a fix");
    }
    return Exit.of(failed.isEmpty());
  }
}
