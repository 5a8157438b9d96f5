package dev.proxyproof.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.journal.export.AccessLog;
import dev.proxyproof.internal.journal.export.Har;
import dev.proxyproof.internal.report.html.HtmlReport;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the files of one run, into a folder that an {@link OutFolder} holds. */
public final class Outputs implements AutoCloseable {
  public static final String JOURNAL = "journal.jsonl";
  public static final String WORKLOAD_LOG = "workload.log";
  public static final String CONSOLE_LOG = "console.log";
  static final String CA = "ca.pem";
  static final String VERDICT = "verdict.json";
  private static final List<String> REPORTS =
      List.of(
          VERDICT,
          "junit.xml",
          "summary.md",
          "report.html",
          "access.log",
          "traffic.har",
          MatrixReports.JSON);

  private final Path folder;
  private @Nullable Journal journal;
  private @Nullable EntryWriter writer;
  private Map<String, @Nullable Object> json = Json.object();
  private String summary = "";

  public Outputs(Path folder) {
    this.folder = folder;
  }

  /** Starts {@code journal.jsonl} in the folder, and subscribes it to the journal. */
  public static Outputs recording(Path folder, Journal journal) {
    Outputs outputs = new Outputs(folder);
    try {
      EntryWriter writer = EntryWriter.create(folder.resolve(JOURNAL));
      outputs.writer = writer;
      outputs.journal = journal;
      journal.subscribe(writer);
    } catch (IOException e) {
      throw unusable(folder, e);
    }
    return outputs;
  }

  /** Removes an earlier run's files from a folder, and nothing else. */
  static void clear(Path folder) {
    removeReports(folder);
    remove(folder, List.of(JOURNAL, CA, WORKLOAD_LOG, CONSOLE_LOG));
  }

  /** Leaves the journal and {@code ca.pem}. */
  static void removeReports(Path folder) {
    remove(folder, REPORTS);
  }

  public static void remove(Path folder, List<String> names) {
    try {
      for (String name : names) {
        Files.deleteIfExists(folder.resolve(name));
      }
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  static BadInput unusable(Path folder, IOException e) {
    String cause =
        e instanceof FileAlreadyExistsException
            ? "it is a file"
            : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new BadInput(
        "--out " + folder + " cannot be used (" + cause + "); name a folder that you can write to");
  }

  public void writeCa(String pem) {
    write(CA, pem);
  }

  /** Writes every other file of a run that is over. The title names the scenario. */
  public void finish(String title, Definition definition, String ca, Verdict verdict) {
    finish(title, definition, ca, verdict, entry -> {});
  }

  /** The same, with a watcher that gets each entry as it is read back. */
  public void finish(
      String title, Definition definition, String ca, Verdict verdict, Consumer<Entry> watcher) {
    close();
    write(CA, ca);
    List<Path> files = List.of(folder.resolve(JOURNAL));
    writeReports(
        title,
        definition,
        verdict,
        sink -> JournalFiles.replay(files, watcher.andThen(sink)),
        Map.of());
  }

  /**
   * Writes failing reports for a case that has yet to run. They stand until it has its own, so a
   * run that is cut short in any way does not look like a pass.
   */
  HtmlReport.Run writeNotRun(String title, Definition definition, Map<String, ?> moreJson) {
    // Without the case's own keys, as 'reproduces' could make this failure a success.
    Evaluator evaluator = new Evaluator(Definition.empty().scenario());
    evaluator.damaged(
        "this case did not run, or did not reach its verdict",
        "see in proxyproof's output what ended the run, and run it again");
    Verdict verdict = evaluator.verdict();
    writeReports(title, definition, verdict, sink -> {}, moreJson);
    return new HtmlReport.Run(definition, verdict, sink -> {});
  }

  /** Writes the reports. The replay gives a sink every entry. */
  void writeReports(
      String title,
      Definition definition,
      Verdict verdict,
      Consumer<Consumer<Entry>> replay,
      Map<String, ?> moreJson) {
    String name = definition.caseName() == null ? title : title + ": " + definition.caseName();
    json = verdict.json();
    json.put("title", title);
    if (definition.scenario().description() != null) {
      json.put("description", definition.scenario().description());
    }
    if (definition.caseName() != null) {
      json.put("case", definition.caseName());
    }
    json.putAll(moreJson);
    write(VERDICT, Json.writeIndented(json) + "\n");
    write("junit.xml", JunitXml.of(name, verdict));
    summary = Summary.of(name, verdict);
    write("summary.md", summary);

    try (AccessLog log = new AccessLog(create("access.log"));
        Har har = new Har(create("traffic.har"))) {
      // One pass over the journal feeds the page and both logs.
      Consumer<Consumer<Entry>> shared =
          page -> {
            try (SecondThread writers = new SecondThread(page.andThen(log).andThen(har))) {
              replay.accept(writers);
            }
          };
      HtmlReport.write(folder, title, List.of(new HtmlReport.Run(definition, verdict, shared)));
    } catch (IOException | UncheckedIOException e) {
      throw new CannotRun(
          "a log in " + folder + " cannot be written (" + e + "); free some space there", e);
    }
  }

  /** Adds to the reports that are written, which stand as they are if a diagnosis is cut short. */
  public void add(Diagnosis diagnosis) {
    json.put("diagnosis", diagnosis.json());
    write(VERDICT, Json.writeIndented(json) + "\n");
    write("summary.md", summary + "\n" + diagnosis.text().indent(4));
  }

  private OutputStream create(String name) throws IOException {
    return new BufferedOutputStream(new FileOutputStream(folder.resolve(name).toFile()), 1 << 16);
  }

  void write(String name, String text) {
    LazyFolder.keptAt(folder).write(name, text.getBytes(UTF_8));
  }

  /** Stops recording. A second call does nothing. */
  @Override
  public void close() {
    if (journal != null && writer != null) {
      journal.unsubscribe(writer);
      journal = null;
      try {
        writer.close();
      } catch (IOException e) {
        throw new CannotRun(folder.resolve(JOURNAL) + " cannot be written; free some space", e);
      }
    }
  }
}
