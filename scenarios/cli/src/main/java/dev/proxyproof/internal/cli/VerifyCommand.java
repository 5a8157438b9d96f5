package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.report.OutFolder;
import dev.proxyproof.internal.report.Terminal;
import dev.proxyproof.internal.report.VerifyOutputs;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.RecordedCases;
import dev.proxyproof.internal.verdict.Scope;
import dev.proxyproof.internal.verdict.ScopeFinder;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Judges traffic that a lab has recorded. */
@Command(
    description = "Judges recorded traffic by a scenario's rules. It runs nothing.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  proxyproof verify scenario.yaml --journal out/journal.jsonl",
      "  proxyproof verify scenario.yaml --journal east/journal.jsonl west/journal.jsonl",
      "  proxyproof verify scenario.yaml --lab http://127.0.0.1:3129 --since job-7 --client 10.0.0.5"
    })
final class VerifyCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SCENARIO", description = "A scenario file or a catalog name.")
  private String scenario = "";

  @Option(
      names = "--journal",
      arity = "1..*",
      paramLabel = "FILE",
      description = "Journals of one or more labs, their rotated parts, or state folders.")
  private List<Path> journals = List.of();

  @Option(
      names = "--lab",
      paramLabel = "URL",
      description = "A running lab's control URL. Can be repeated.")
  private List<String> labs = List.of();

  @Option(
      names = "--pods",
      arity = "1..*",
      paramLabel = "NAME",
      description = "Fail unless each of these pods has a journal here.")
  private List<String> pods = List.of();

  @Option(
      names = "--case",
      paramLabel = "NAME",
      description = "The case whose rules apply. Default: the one that ran.")
  private @Nullable String caseName;

  @Option(names = "--no-case", description = "Judge by the rules outside the scenario's cases.")
  private boolean noCase;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description =
          "Judge from a checkpoint, by its name or number; from an RFC 3339 time; or from this long ago, such as 10m.")
  private @Nullable String since;

  @Option(
      names = "--client",
      paramLabel = "HOST",
      description =
          "Judge only this host: its name, or its IPv4 and IPv6 addresses joined by commas.")
  private @Nullable String client;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write the verdict, the reports and a copy of the journal here.")
  private @Nullable Path out;

  @Mixin private StrictOption strict = new StrictOption();

  @Override
  public Integer call() throws IOException {
    if (journals.isEmpty() == labs.isEmpty()) {
      if (out != null) {
        VerifyOutputs.withdrawVerdict(out);
      }
      throw new BadInput("give either --journal FILE or --lab URL; see 'proxyproof verify --help'");
    }
    // Read first, as --out may be the folder of the journal.
    RecordedCases earlier = RecordedCases.beside(journals);
    try (OutFolder folder = out == null ? null : OutFolder.lock(out);
        LazyFolder scratch = LazyFolder.temporary()) {
      VerifyOutputs outputs = folder == null ? null : new VerifyOutputs(folder, journals);
      ScenarioFile file = Catalog.open(scenario);
      Definition named = namedCase(file);
      RunningLabs running = labs.isEmpty() ? null : new RunningLabs(labs, scratch.get());
      List<Path> files = running == null ? journals : running.journals();
      Consumer<Consumer<Entry>> replay = sink -> JournalFiles.replay(files, sink);
      Scope scope = ScopeFinder.find(since, client, replay, running == null ? null : running::time);
      CaseChoice.Judged judged =
          CaseChoice.judge(
              file,
              named,
              () -> RecordedCases.in(replay, scope, earlier),
              definition -> judge(definition, running, scope));
      Terminal.stdout().print(judged.verdict());
      if (outputs != null) {
        outputs.keep(files, running == null ? null : running.ca());
        outputs.writeReports(
            scenario, strict.applyTo(judged.definition()), judged.verdict(), scope);
      }
      return Exit.of(judged.verdict().succeeded());
    }
  }

  /** Null when the options leave the case open. */
  private @Nullable Definition namedCase(ScenarioFile file) {
    if (noCase && caseName != null) {
      throw new BadInput("--case and --no-case contradict each other; give one");
    }
    return noCase || caseName != null ? file.select(caseName) : null;
  }

  private Verdict judge(Definition definition, @Nullable RunningLabs running, Scope scope) {
    Evaluator evaluator = new Evaluator(strict.applyTo(definition).scenario(), scope);
    pods.forEach(evaluator::expectPod);
    if (running != null) {
      return running.judge(evaluator);
    }
    JournalFiles.evaluate(journals, evaluator);
    return evaluator.verdict();
  }
}
