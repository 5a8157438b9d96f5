package dev.proxyproof.internal.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The report as a page: a file for finished runs, or a live view of a lab. */
public final class HtmlReport {
  /** The rows that a page lists, shared among its cases. */
  static final int MAX_ROWS = 100_000;

  /**
   * A run, or one case of it.
   *
   * @param replay gives a sink the entries that the verdict judged; it is called once
   */
  public record Run(Definition definition, Verdict verdict, Consumer<Consumer<Entry>> replay) {
    /** A run whose journal is in this file. */
    public static Run saved(Definition definition, Verdict verdict, Path journal) {
      return new Run(definition, verdict, sink -> JournalFiles.replay(List.of(journal), sink));
    }
  }

  private HtmlReport() {}

  /** Writes {@code report.html} into the folder. */
  public static void write(Path folder, String title, List<Run> runs) {
    write(folder, title, "", runs);
  }

  /** Shows several cases side by side, under the description of their scenario as a whole. */
  public static void write(Path folder, String title, String description, List<Run> runs) {
    write(folder, title, Map.of("description", description), runs);
  }

  /** The map is what the page's script is told of all the runs together. */
  public static void write(Path folder, String title, Map<String, ?> whole, List<Run> runs) {
    Path file = folder.resolve("report.html");
    Page page = new Page(false);
    // A file stream, unlike a channel, survives the interrupt that ends a run.
    try (OutputStream out = new BufferedOutputStream(new FileOutputStream(file.toFile()))) {
      out.write(page.opening(title, runs).getBytes(UTF_8));
      data(new ScriptSafeStream(out), title, whole, runs);
      out.write(page.closing().getBytes(UTF_8));
    } catch (IOException | UncheckedIOException e) {
      throw new CannotRun(file + " cannot be written; free some space, or change --out", e);
    }
  }

  /** The page that follows a running lab. It holds no data, and polls the control API. */
  public static Response live() {
    Page page = new Page(true);
    return Response.of(
            200, "text/html; charset=utf-8", page.opening("Live", List.of()) + page.closing())
        .with("Content-Security-Policy", page.policy() + "; frame-ancestors 'none'");
  }

  /** Writes what a page shows, as JSON. */
  private static void data(OutputStream out, String title, Map<String, ?> whole, List<Run> runs)
      throws IOException {
    Map<String, @Nullable Object> head = Json.object("title", title);
    head.putAll(whole);
    out.write(Json.write(head).replaceFirst("}$", ",\"runs\":[").getBytes(UTF_8));
    for (int i = 0; i < runs.size(); i++) {
      out.write((i == 0 ? "" : ",").getBytes(UTF_8));
      RunData.write(runs.get(i), MAX_ROWS / runs.size(), out);
    }
    out.write("]}".getBytes(UTF_8));
  }
}
