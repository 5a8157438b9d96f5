package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.config.BadInput;
import dev.proxyproof.internal.control.ControlClient;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.lab.Folder;
import dev.proxyproof.internal.report.Outputs;
import dev.proxyproof.internal.report.Terminal;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.Scope;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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
      "  proxyproof verify scenario.yaml --lab http://127.0.0.1:3129 --since 10m --client 10.0.0.5"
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

  @Option(names = "--lab", paramLabel = "URL", description = "A running lab's control URL.")
  private @Nullable String lab;

  @Option(names = "--case", paramLabel = "NAME", description = "The case whose rules apply.")
  private @Nullable String caseName;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Judge from this RFC 3339 time on, or from this long ago, such as 10m.")
  private @Nullable String since;

  @Option(names = "--client", paramLabel = "IP", description = "Judge only this source address.")
  private @Nullable String client;

  @Option(names = "--out", paramLabel = "DIR", description = "Write the verdict and reports here.")
  private @Nullable Path out;

  @Override
  public Integer call() {
    if (journals.isEmpty() == (lab == null)) {
      throw new BadInput("give either --journal FILE or --lab URL; see 'proxyproof verify --help'");
    }
    Definition definition = Catalog.open(scenario).select(caseName);
    Scope scope = Scope.parse(since, client, Instant.now());
    Evaluator evaluator = new Evaluator(definition.scenario(), scope);
    try (Folder scratch = Folder.temporary();
        Outputs outputs = out == null ? null : open(out)) {
      List<Path> files =
          lab == null ? journals : download(lab, evaluator, outputs != null, scratch);
      if (lab == null) {
        JournalFiles.evaluate(files, evaluator);
      }
      Verdict verdict = lab == null ? evaluator.verdict() : evaluator.verdictSoFar();
      Terminal.stdout().print(verdict);
      if (outputs != null) {
        outputs.writeReports(
            scenario, definition, verdict, sink -> JournalFiles.replay(files, scope.filter(sink)));
      }
      return Exit.of(verdict.succeeded());
    }
  }

  /**
   * Reports beside another run's journal would pass for that run's, and it is not ours to delete.
   */
  private Outputs open(Path folder) {
    Path present = folder.resolve(Outputs.JOURNAL);
    if (Files.exists(present)
        && journals.stream().noneMatch(file -> isSame(file, present) || isSame(file, folder))) {
      throw new BadInput(
          "--out " + folder + " holds the journal of another run; name another folder");
    }
    return Outputs.reportsOnly(folder);
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      return false;
    }
  }

  /** The lab goes on recording, so reports are made from a copy of what was judged. */
  private static List<Path> download(
      String url, Evaluator evaluator, boolean keep, Folder scratch) {
    ControlClient control = ControlClient.at(url, null);
    if (!keep) {
      control.journal(evaluator);
      return List.of();
    }
    Path copy = scratch.get().resolve(Outputs.JOURNAL);
    try (EntryWriter writer = EntryWriter.create(copy)) {
      control.journal(evaluator.andThen(writer));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.of(copy);
  }
}
