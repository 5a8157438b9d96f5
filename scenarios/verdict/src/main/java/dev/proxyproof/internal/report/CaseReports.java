package dev.proxyproof.internal.report;

import dev.proxyproof.internal.report.html.HtmlReport;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Verdict;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The reports of a run of several cases. Each case stands as failed until it has its verdict. */
public final class CaseReports implements AutoCloseable {
  private final Path folder;
  private final String title;
  private final String description;
  private final Map<Path, HtmlReport.Run> runs = new LinkedHashMap<>();

  public CaseReports(Path folder, String title, String description, List<Definition> cases) {
    this.folder = folder;
    this.title = title;
    this.description = description;
    for (Definition each : cases) {
      runs.put(folderOf(each), new Outputs(folderOf(each)).writeNotRun(title, each, Map.of()));
    }
    writePage();
  }

  /** Takes a case whose own files are written. */
  public void finished(Definition definition, Verdict verdict) {
    Path own = folderOf(definition);
    runs.put(own, HtmlReport.Run.saved(definition, verdict, own.resolve(Outputs.JOURNAL)));
  }

  private Path folderOf(Definition definition) {
    return folder.resolve(Objects.requireNonNull(definition.caseName()));
  }

  private void writePage() {
    HtmlReport.write(folder, title, description, List.copyOf(runs.values()));
  }

  /** Writes the page that shows all cases, as they stand now. */
  @Override
  public void close() {
    writePage();
  }
}
