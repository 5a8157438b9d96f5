package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.diagnose.Diagnoser;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.report.CaseReports;
import dev.proxyproof.internal.report.Diagnosis;
import dev.proxyproof.internal.report.LiveAttempts;
import dev.proxyproof.internal.report.OutFolder;
import dev.proxyproof.internal.report.Outputs;
import dev.proxyproof.internal.report.Terminal;
import dev.proxyproof.internal.run.RunRecorder;
import dev.proxyproof.internal.run.ScenarioRunner;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis =
        "proxyproof run [SCENARIO] [--case NAME]... [--out DIR] [--timeout 60s] [--strict] [--diagnose] [--quiet] [--record DIR] [-- COMMAND...]",
    description = {
      "Runs a program in a network whose only neighbour is the lab, and judges the route of each"
          + " attempt. A COMMAND takes the place of the scenario's workload.",
      ""
    },
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  proxyproof run -- curl https://example.com/                  passes",
      "  proxyproof run -- curl --noproxy '*' https://example.com/    fails with a bypass",
      "  proxyproof run scenario.yaml --out out                       every case, into out/CASE/",
      "  proxyproof run scenario.yaml --case fixed -- ./my-agent      one case, your program",
      "",
      "Exit status: 0 passed, 1 failed, 2 bad usage or a bad scenario, 3 the lab cannot run here."
    })
final class RunCommand implements Callable<Integer>, TakesCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "SCENARIO",
      description =
          "A YAML or JSON file, or a name from 'proxyproof list'. Without one, metadata"
              + " must go direct and all else through the proxy.")
  @Nullable String scenario;

  @Option(
      names = "--case",
      paramLabel = "NAME",
      description = "Run only this case. Can be repeated.")
  Set<String> caseNames = new LinkedHashSet<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write the journal, verdict and reports here.")
  @Nullable Path out;

  @Mixin TimeoutOption timeout = new TimeoutOption();

  @Mixin StrictOption strict = new StrictOption();

  @Option(
      names = "--quiet",
      description = "Print only findings and verdicts: no fetches, no progress.")
  boolean quiet;

  @Option(
      names = "--diagnose",
      description = "After a failure, search for a fix by running the program again.")
  boolean diagnose;

  @Option(
      names = "--record",
      paramLabel = "DIR",
      description = "Store here what the hosts under proxy.upstream answer, for the key replay.")
  @Nullable Path record;

  private List<String> command = List.of();
  private String description = "";

  @Override
  public void command(List<String> words) {
    command = words;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    return Interruption.guard(
        interrupted -> {
          try (OutFolder folder = out == null ? null : OutFolder.lock(out);
              ScenarioRunner runner = new ScenarioRunner(command, log(), interrupted)) {
            List<Definition> cases = prepare(runner, folder);
            try (RunRecorder recorder = record == null ? null : runner.record(record, cases)) {
              int status = runAll(runner, cases, interrupted);
              boolean whole = recorder == null || recorder.finish();
              return status == Exit.of(true) ? Exit.of(whole) : status;
            }
          }
        });
  }

  /** Reads the cases, and clears the folder even if they have a mistake, so no old pass stays. */
  private List<Definition> prepare(ScenarioRunner runner, @Nullable OutFolder folder) {
    List<Definition> cases = List.of();
    try {
      cases = cases();
    } finally {
      if (folder != null) {
        folder.clear(cases.stream().map(this::subfolder).filter(name -> !name.isEmpty()).toList());
      }
    }
    for (Definition each : cases) {
      if (diagnose && runner.bootsVm(each.scenario())) {
        throw new BadInput(
            "--diagnose tries other variables on a program, and a VM takes its settings from its user data; run without it, and follow the remedies");
      }
      if (!runner.hasWorkload(each.scenario())) {
        String which = each.caseName() == null ? "" : " in case '" + each.caseName() + "'";
        throw new BadInput(
            title()
                + " has nothing to run"
                + which
                + "; add run.command, or give a command after '--'");
      }
    }
    return cases;
  }

  private Consumer<String> log() {
    return quiet ? line -> {} : System.err::println;
  }

  private String title() {
    return scenario != null ? scenario : new File(command.get(0)).getName();
  }

  private int runAll(ScenarioRunner runner, List<Definition> cases, BooleanSupplier interrupted) {
    Terminal terminal = quiet ? Terminal.stderr().withoutFetches() : Terminal.stderr();
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    boolean couldDiagnose = false;
    try (CaseReports reports =
        out == null || cases.size() == 1
            ? null
            : new CaseReports(out, title(), description, cases)) {
      for (Definition each : cases) {
        if (interrupted.getAsBoolean()) {
          return Exit.INTERRUPTED;
        }
        if (each.caseName() != null) {
          System.err.print(each.caseName().equals(cases.get(0).caseName()) ? "" : "\n");
          terminal.heading(each.caseName());
        }
        Path folder = out == null ? null : out.resolve(subfolder(each));
        ScenarioRunner.Finished run = run(runner, each, folder, terminal);
        couldDiagnose |= Diagnoser.canHelp(runner, each, run.verdict());
        if (reports != null) {
          reports.finished(each, run.verdict());
        }
        if (run.stop() == Entry.Stop.INTERRUPTED) {
          return Exit.INTERRUPTED;
        }
        verdicts.put(Objects.requireNonNullElse(each.caseName(), ""), run.verdict());
      }
    }
    if (cases.size() > 1) {
      terminal.printCases(verdicts);
    }
    if (couldDiagnose && !diagnose) {
      terminal.hint(
          "--diagnose runs the program again with other settings, and reports a fix that works");
    }
    return Exit.of(verdicts.values().stream().allMatch(Verdict::succeeded));
  }

  private List<Definition> cases() {
    if (scenario == null && command.isEmpty()) {
      throw new BadInput(
          "name a scenario, or give a command after '--', like:"
              + " proxyproof run -- curl https://example.com/");
    }
    if (scenario == null && !caseNames.isEmpty()) {
      throw new BadInput("--case picks a case of a scenario; name the scenario too");
    }
    List<Definition> cases = List.of(Definition.empty());
    if (scenario != null) {
      ScenarioFile file =
          record == null
              ? Catalog.open(scenario)
              : Catalog.open(scenario, RunRecorder::withoutReplay);
      description = file.description();
      cases = caseNames.isEmpty() ? file.cases() : caseNames.stream().map(file::select).toList();
    }
    cases = cases.stream().map(strict::applyTo).toList();
    if (record != null) {
      cases = cases.stream().map(RunRecorder::intercepting).toList();
    }
    return cases.stream().map(timeout::applyTo).toList();
  }

  /** Empty when the files go into {@code --out} itself. */
  private String subfolder(Definition definition) {
    String name = definition.caseName();
    return name == null || caseNames.size() == 1 ? "" : name;
  }

  /** Shows attempts as they happen, and writes the files if there is a folder. */
  private ScenarioRunner.Finished run(
      ScenarioRunner runner, Definition definition, @Nullable Path folder, Terminal terminal) {
    Journal journal = new Journal();
    try (Outputs outputs = folder == null ? null : Outputs.recording(folder, journal)) {
      ScenarioRunner.Finished run;
      try (LiveAttempts live = terminal.live(definition.scenario(), Duration.ofSeconds(2))) {
        journal.subscribe(live);
        run =
            runner.bootsVm(definition.scenario())
                ? runner.boot(
                    definition,
                    journal,
                    folder == null ? null : folder.resolve(Outputs.CONSOLE_LOG))
                : runner.run(definition, journal);
      }
      if (outputs != null) {
        outputs.finish(title(), definition, run.caBundle(), run.verdict());
      }
      terminal.print(run.verdict());
      if (run.verdict().errors().stream()
          .anyMatch(error -> error.code() == FindingCode.WORKLOAD_FAILED)) {
        hintAtFolder(definition.scenario().run(), terminal);
      }
      if (diagnose
          && run.stop() != Entry.Stop.INTERRUPTED
          && Diagnoser.canHelp(runner, definition, run.verdict())) {
        System.err.println();
        Diagnosis diagnosis =
            Diagnoser.diagnose(
                runner, definition, null, run, ScenarioRunner.Finished::verdict, log());
        System.err.println(diagnosis.text());
        if (outputs != null) {
          outputs.add(diagnosis);
        }
      }
      return run;
    }
  }

  /** A scenario's other paths start at its own folder, so people expect that of its command. */
  private void hintAtFolder(RunSettings run, Terminal terminal) {
    String folder = scenario == null ? null : new File(scenario).getParent();
    if (folder == null || !command.isEmpty() || run.image() != null || !run.files().isEmpty()) {
      return;
    }
    run.command().stream()
        .filter(word -> new File(folder, word).isFile() && !new File(word).exists())
        .findFirst()
        .ifPresent(
            word ->
                terminal.hint(
                    Printable.of(
                        "commands start in the current folder, and %s is beside the scenario; run from %s, or write %s"
                            .formatted(word, folder, new File(folder, word)))));
  }
}
