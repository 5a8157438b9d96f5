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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Prints verdicts for people. Whatever came from the workload is made harmless first. */
public final class Terminal {
  private static final int MAX_ROWS = 40;
  private static final int MAX_ROUTINE_ROWS = 12;
  private static final int MAX_REMEMBERED = 5000;
  private static final int MAX_FINDINGS = 25;

  /** Further notes with one code get one line together. */
  private static final int MAX_ALIKE = 3;

  private static final int FETCH_WIDTH = 76;
  static final String RED = "1;31";
  static final String GREEN = "1;32";
  static final String YELLOW = "33";
  static final String DIM = "2";

  private final PrintStream out;
  private final boolean colour;
  private final boolean showsFetches;

  /** The fetches of the present case that were printed as they happened. */
  private final Set<List<Object>> printed = ConcurrentHashMap.newKeySet();

  /** How many of those were routine, by host. */
  private final Map<List<@Nullable Object>, Integer> routine = new ConcurrentHashMap<>();

  private List<String> lastBlindSpots = List.of();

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
    return new LiveAttempts(this, new RuleMatcher(scenario.rules(), scenario.cluster()), after);
  }

  /** A quiet line under a verdict. */
  public void hint(String text) {
    out.println(paint(DIM, "        " + text));
  }

  void write(String text) {
    out.print(text);
    out.flush();
  }

  /** Announces a case. */
  public void heading(String title) {
    out.println(paint("1", "== " + Printable.of(title)));
  }

  /** The table of fetches, the findings, and the verdict's line. */
  public void print(Verdict verdict) {
    StringBuilder text = new StringBuilder("\n");
    table(verdict, text);
    List<FindingGroup> groups = new ArrayList<>();
    Map<String, List<Finding>> folded = new LinkedHashMap<>();
    Map<String, Integer> seen = new HashMap<>();
    for (FindingGroup group : FindingGroup.of(verdict.findings())) {
      Finding cause = group.cause();
      if (group.breaksARule() || seen.merge(cause.label(), 1, Integer::sum) <= MAX_ALIKE) {
        groups.add(group);
      } else {
        group
            .all()
            .forEach(
                each -> folded.computeIfAbsent(each.label(), label -> new ArrayList<>()).add(each));
      }
    }
    for (FindingGroup group : groups.subList(0, Math.min(groups.size(), MAX_FINDINGS))) {
      Finding cause = group.cause();
      text.append(paint(group.hasError() ? RED : YELLOW, cause.label()))
          .append(cause.text().substring(cause.label().length()))
          .append(group.furtherLines())
          .append("\n\n");
    }
    folded.forEach(
        (label, more) ->
            text.append(paint(more.get(0).isError() ? RED : YELLOW, label))
                .append("  " + FindingGroup.count(more) + "\n\n"));
    if (groups.size() > MAX_FINDINGS) {
      int more = groups.stream().skip(MAX_FINDINGS).mapToInt(group -> group.all().size()).sum();
      text.append(more).append(" more findings are in the verdict.json that --out writes\n\n");
    }
    text.append(paint(verdict.succeeded() ? GREEN : RED, verdict.word()))
        .append("  ")
        .append(verdict.summary())
        .append('\n');
    if (!verdict.blindSpots().isEmpty() && !verdict.blindSpots().equals(lastBlindSpots)) {
      lastBlindSpots = verdict.blindSpots();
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

  /** The first cause, and how many follow. */
  private static String gist(Verdict verdict) {
    if (verdict.findings().isEmpty()) {
      return "";
    }
    List<FindingGroup> groups = FindingGroup.of(verdict.findings());
    Finding first = groups.get(0).cause();
    int more = verdict.findings().size() - 1 - groups.get(0).consequences().size();
    return first.label()
        + (first.host() == null ? "" : " " + Printable.of(first.host(), FETCH_WIDTH))
        + (more == 0 ? "" : ", and " + more + " more");
  }

  private void table(Verdict verdict, StringBuilder text) {
    List<Verdict.Row> left =
        FetchRows.folded(
            verdict.traffic().stream().filter(row -> !printed.contains(identity(row))).toList());
    printed.clear();
    routine.clear();
    long notable = left.stream().filter(row -> !FetchRows.isRoutine(row)).count();
    List<Verdict.Row> rows =
        FetchRows.shown(left, (int) Math.min(MAX_ROWS, notable + MAX_ROUTINE_ROWS));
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
    long hidden = verdict.unlisted() + FetchRows.attempts(left) - FetchRows.attempts(rows);
    text.append(hidden == 0 ? "" : "        and " + hidden + " more attempts\n").append('\n');
  }

  /** Routine fetches are printed once, and only the first few: the table sums up the rest. */
  void printLive(Verdict.Row row) {
    boolean wanted =
        !FetchRows.isRoutine(row)
            || (row.count() == 1
                && routine.size() < MAX_ROUTINE_ROWS
                && routine.merge(FetchRows.hostOf(row), 1, Integer::sum)
                    <= FetchRows.allowance(row));
    if (showsFetches && wanted) {
      if (printed.size() < MAX_REMEMBERED) {
        printed.add(identity(row));
      }
      out.println(paint(DIM, "proxyproof: ") + line(row, 0));
    }
  }

  private static List<Object> identity(Verdict.Row row) {
    return List.of(row.route(), row.fetch(), row.result(), row.violation() != null);
  }

  private String line(Verdict.Row row, int width) {
    return pad(EnumNames.of(row.route()), 8)
        + pad(Printable.of(row.fetch(), FETCH_WIDTH), width)
        + "  "
        + row.result()
        + (row.count() == 1 ? "" : "  x" + row.count())
        + (row.violation() == null ? "" : "  " + paint(RED, "<- " + EnumNames.of(row.violation())));
  }

  static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  String paint(String style, String text) {
    return colour ? "\033[" + style + "m" + text + "\033[0m" : text;
  }
}
