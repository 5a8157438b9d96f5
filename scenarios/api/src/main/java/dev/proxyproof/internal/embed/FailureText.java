package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of an assertion's failure: the findings first, and then all that was seen. */
public final class FailureText {
  private static final int MAX_ROWS = 20;
  private static final int MAX_THROWN = 3;
  private static final int MAX_WIDTH = 160;

  private FailureText() {}

  public static String of(List<Finding> findings, Snapshot snapshot) {
    return of("", findings, snapshot);
  }

  public static String of(String heading, List<Finding> findings, Snapshot snapshot) {
    return join(heading, Finding.text(findings), seen(snapshot));
  }

  /** The paragraphs that are not empty. */
  public static String join(String... paragraphs) {
    return Stream.of(paragraphs)
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining("\n\n"));
  }

  /** A heading with labelled lines under it, laid out as a finding is. */
  static String block(String heading, String... labelsAndValues) {
    StringBuilder text = new StringBuilder(heading);
    for (int i = 0; i < labelsAndValues.length; i += 2) {
      text.append("\n        %-10s%s".formatted(labelsAndValues[i], labelsAndValues[i + 1]));
    }
    return text.toString();
  }

  /** Such as {@code proxy GET https://example.com/a -> 200}. */
  public static String line(Attempt attempt) {
    Fetch fetch = Fetch.of(attempt);
    return EnumNames.of(attempt.route()) + " " + result(fetch.what(), fetch.result());
  }

  /** What handlers threw, which no finding may quote, and then the traffic. */
  public static String seen(Snapshot snapshot) {
    return join(
        snapshot.hosts().thrown().stream()
            .map(thrown -> "A handler threw " + thrown)
            .distinct()
            .limit(MAX_THROWN)
            .collect(Collectors.joining("\n\n")),
        traffic(snapshot));
  }

  private static String traffic(Snapshot snapshot) {
    Verdict verdict = snapshot.verdict();
    List<Verdict.Row> rows = verdict.traffic();
    if (rows.isEmpty()) {
      return "Seen: no attempt at all";
    }
    StringBuilder text = new StringBuilder("Seen:");
    for (Verdict.Row row : rows.subList(0, Math.min(rows.size(), MAX_ROWS))) {
      text.append(
          "\n  %-6s  %s".formatted(EnumNames.of(row.route()), result(row.fetch(), row.result())));
      text.append(row.count() == 1 ? "" : " (" + row.count() + " times)");
    }
    long more =
        rows.stream().skip(MAX_ROWS).mapToLong(Verdict.Row::count).sum() + verdict.unlisted();
    return more == 0 ? text.toString() : text + "\n  and " + more + " more";
  }

  private static String result(String what, String result) {
    return Printable.of(what, MAX_WIDTH) + " -> " + Printable.of(result);
  }
}
