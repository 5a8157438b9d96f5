package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.RuleMatcher;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Prints verdicts for people. Whatever came from the workload is made harmless first. */
public final class Terminal {
  private static final int MAX_ROWS = 40;
  private static final int MAX_FINDINGS = 25;

  /** Further notes with one code get one line together. */
  private static final int MAX_ALIKE = 3;

  private static final int FETCH_WIDTH = 76;
  private static final String RED = "1;31";
  private static final String GREEN = "1;32";
  private static final String YELLOW = "33";
  private static final String DIM = "2";

  private final PrintStream out;
  private final boolean colour;
  private final boolean showsFetches;

  public Terminal(PrintStream out, boolean colour) {
    this(out, colour, true);
  }

  private Terminal(PrintStream out, boolean colour, boolean showsFetches) {
    this.out = out;
    this.colour = colour;
    this.showsFetches = showsFetches;
  }

  /** One that prints only findings and verdicts. */
  public Terminal withoutFetches() {
    return new Terminal(out, colour, false);
  }

  public static Terminal stdout() {
    return new Terminal(System.out, wantsColour(1));
  }

  public static Terminal stderr() {
    return new Terminal(System.err, wantsColour(2));
  }

  private static boolean wantsColour(int descriptor) {
    String term = System.getenv("TERM");
    return Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty()
        && term != null
        && !term.equals("dumb")
        && isTerminal(descriptor);
  }

  /** Where there is no /proc, the JDK knows only of standard input and output together. */
  private static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException | UnsupportedOperationException e) {
      return descriptor == 1 && hasConsole();
    }
  }

  /** From JDK 22 a console may exist without a terminal, and a new method tells. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean hasConsole() {
    java.io.Console console = System.console();
    try {
      return console != null
          && (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  /** Shows attempts as they happen once a run has lasted this long. Close it before printing. */
  public LiveAttempts live(Scenario scenario, Duration after) {
    return new LiveAttempts(this, new RuleMatcher(scenario.rules()), after);
  }

  /** Announces a case. */
  public void heading(String title) {
    out.println(paint("1", "== " + Printable.of(title)));
  }

  /** The table of fetches, the findings, and the verdict's line. */
  public void print(Verdict verdict) {
    StringBuilder text = new StringBuilder("\n");
    table(verdict, text);
    Map<String, List<Finding>> folded = new LinkedHashMap<>();
    List<Finding> findings = new ArrayList<>();
    Map<String, Integer> seen = new HashMap<>();
    for (Finding finding : verdict.findings()) {
      boolean shown =
          (finding.isError() && finding.code().isError())
              || seen.merge(finding.label(), 1, Integer::sum) <= MAX_ALIKE;
      (shown ? findings : folded.computeIfAbsent(finding.label(), label -> new ArrayList<>()))
          .add(finding);
    }
    for (Finding finding : Finding.abridged(findings.stream().limit(MAX_FINDINGS).toList())) {
      text.append(paint(finding.isError() ? RED : YELLOW, finding.label()))
          .append(finding.text().substring(finding.label().length()))
          .append("\n\n");
    }
    folded.forEach(
        (label, more) -> {
          String hosts =
              more.stream()
                  .map(Finding::host)
                  .filter(Objects::nonNull)
                  .distinct()
                  .collect(Collectors.joining(", "));
          text.append(paint(more.get(0).isError() ? RED : YELLOW, label))
              .append("  " + more.size() + " more: " + Printable.of(hosts, 600) + "\n\n");
        });
    if (findings.size() > MAX_FINDINGS) {
      int more = findings.size() - MAX_FINDINGS;
      text.append(more).append(" more findings are in the verdict.json that --out writes\n\n");
    }
    text.append(paint(verdict.succeeded() ? GREEN : RED, verdict.word()))
        .append("  ")
        .append(verdict.summary())
        .append('\n');
    if (!verdict.blindSpots().isEmpty()) {
      String spots = Printable.of(String.join("; ", verdict.blindSpots()));
      text.append(paint(DIM, "        not visible to this lab: " + spots)).append('\n');
    }
    out.print(text);
    out.flush();
  }

  /** Ends a run of several cases with a line for each, and one for all. */
  public void printCases(Map<String, Verdict> verdicts) {
    int nameWidth = "CASE".length();
    int wordWidth = "RESULT".length();
    for (Map.Entry<String, Verdict> each : verdicts.entrySet()) {
      nameWidth = Math.max(nameWidth, each.getKey().length());
      wordWidth = Math.max(wordWidth, each.getValue().word().length());
    }
    out.println();
    out.println(
        paint(DIM, pad("CASE", nameWidth) + "  " + pad("RESULT", wordWidth) + "  FINDINGS"));
    List<String> failed = new ArrayList<>();
    for (Map.Entry<String, Verdict> each : verdicts.entrySet()) {
      Verdict verdict = each.getValue();
      String word = paint(verdict.succeeded() ? GREEN : RED, verdict.word());
      String gap = " ".repeat(wordWidth - verdict.word().length() + 2);
      out.println(
          (pad(each.getKey(), nameWidth) + "  " + word + gap + gist(verdict)).stripTrailing());
      if (!verdict.succeeded()) {
        failed.add(each.getKey());
      }
    }
    int cases = verdicts.size();
    out.println(
        failed.isEmpty()
            ? (cases == 2 ? "\nBoth" : "\nAll " + cases) + " cases went as expected."
            : "\n"
                + failed.size()
                + " of "
                + cases
                + " cases failed: "
                + String.join(", ", failed));
  }

  /** The first finding, and how many follow. */
  private static String gist(Verdict verdict) {
    if (verdict.findings().isEmpty()) {
      return "";
    }
    Finding first = verdict.findings().get(0);
    int more = verdict.findings().size() - 1;
    return first.label()
        + (first.host() == null ? "" : " " + Printable.of(first.host(), FETCH_WIDTH))
        + (more == 0 ? "" : ", and " + more + " more");
  }

  private void table(Verdict verdict, StringBuilder text) {
    List<Verdict.Row> rows = shown(verdict.traffic(), MAX_ROWS);
    if (rows.isEmpty() || !showsFetches) {
      return;
    }
    int width = "FETCH".length();
    for (Verdict.Row row : rows) {
      width = Math.max(width, Printable.of(row.fetch(), FETCH_WIDTH).length());
    }
    text.append(paint(DIM, "ROUTE   " + pad("FETCH", width) + "  RESULT")).append('\n');
    for (Verdict.Row row : rows) {
      text.append(line(row, width)).append('\n');
    }
    long hidden = verdict.unlisted() + attempts(verdict.traffic()) - attempts(rows);
    text.append(hidden == 0 ? "" : "        and " + hidden + " more attempts\n").append('\n');
  }

  /** At most this many rows, in their order. Violations are the last to be left out. */
  static List<Verdict.Row> shown(List<Verdict.Row> rows, int most) {
    Set<Verdict.Row> kept =
        rows.stream()
            .sorted(Comparator.comparing(row -> row.violation() == null))
            .limit(most)
            .collect(Collectors.toSet());
    return rows.stream().filter(kept::contains).toList();
  }

  static long attempts(List<Verdict.Row> rows) {
    return rows.stream().mapToLong(Verdict.Row::count).sum();
  }

  void printLive(Verdict.Row row) {
    if (showsFetches) {
      out.println(paint(DIM, "proxyproof: ") + line(row, 0));
    }
  }

  private String line(Verdict.Row row, int width) {
    return pad(EnumNames.of(row.route()), 8)
        + pad(Printable.of(row.fetch(), FETCH_WIDTH), width)
        + "  "
        + row.result()
        + (row.count() == 1 ? "" : "  x" + row.count())
        + (row.violation() == null ? "" : "  " + paint(RED, "<- " + EnumNames.of(row.violation())));
  }

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  private String paint(String style, String text) {
    return colour ? "\033[" + style + "m" + text + "\033[0m" : text;
  }
}
