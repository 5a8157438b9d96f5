package dev.proxyproof.internal.report.html;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.journal.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Writes {@code report.html} from the files of a finished run. */
public final class HtmlReport {
  private HtmlReport() {}

  /** Reads the folder's {@code verdict.json} and {@code journal.jsonl}. */
  public static void write(Path folder) throws IOException {}

  /** Reads the folder's {@code verdict.json}; the replay hands over the entries that it judged. */
  public static void write(Path folder, Consumer<Consumer<Entry>> replay) throws IOException {}

  /** One page for the cases whose folders lie in this one. */
  public static void writeCases(Path folder, List<String> cases) throws IOException {}

  /** The page that follows a running lab through its control API. */
  public static Response live() {
    return Response.of(501);
  }
}
