package dev.proxyproof.internal.report;

import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.verdict.Verdict.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shortens a table of fetches, so that what went wrong stands out. */
final class FetchRows {
  /** A host with more routine rows than this gets one for all of them. */
  private static final int MAX_PER_HOST = 3;

  private FetchRows() {}

  /** Whether nobody needs to see it: it worked, or it is an answer from the metadata service. */
  static boolean isRoutine(Row row) {
    return row.violation() == null
        && (row.worked() || (isMetadata(row) && row.result().equals("404")));
  }

  /** How many routine rows its host may have before they are folded. */
  static int allowance(Row row) {
    return isMetadata(row) ? 1 : MAX_PER_HOST;
  }

  static List<@Nullable Object> hostOf(Row row) {
    return Arrays.asList(row.route(), row.host());
  }

  private static boolean isMetadata(Row row) {
    return row.host() != null && Hosts.isMetadata(row.host());
  }

  /** The rows in their order, with each busy host's routine ones as one. */
  static List<Row> folded(List<Row> rows) {
    Map<List<@Nullable Object>, List<Row>> routine =
        rows.stream()
            .filter(FetchRows::isRoutine)
            .collect(Collectors.groupingBy(FetchRows::hostOf));
    List<Row> folded = new ArrayList<>();
    for (Row row : rows) {
      List<Row> same = isRoutine(row) ? routine.getOrDefault(hostOf(row), List.of()) : List.of();
      if (same.size() <= allowance(row)) {
        folded.add(row);
      } else if (row.equals(same.get(0))) {
        folded.add(sum(same));
      }
    }
    return folded;
  }

  private static Row sum(List<Row> rows) {
    Row first = rows.get(0);
    Set<String> results =
        rows.stream().map(Row::result).collect(Collectors.toCollection(java.util.TreeSet::new));
    return new Row(
        first.route(),
        first.host(),
        first.host()
            + (isMetadata(first) ? " (metadata), " : ", ")
            + rows.size()
            + " different fetches",
        String.join(", ", results),
        true,
        null,
        attempts(rows));
  }

  /** At most this many, in their order. Violations are the last to be left out, then failures. */
  static List<Row> shown(List<Row> rows, int most) {
    Set<Row> kept =
        rows.stream()
            .sorted(
                Comparator.comparing((Row row) -> row.violation() == null)
                    .thenComparing(FetchRows::isRoutine))
            .limit(most)
            .collect(Collectors.toSet());
    return rows.stream().filter(kept::contains).toList();
  }

  static long attempts(List<Row> rows) {
    return rows.stream().mapToLong(Row::count).sum();
  }
}
