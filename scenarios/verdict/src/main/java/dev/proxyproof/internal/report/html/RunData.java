package dev.proxyproof.internal.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams one run as JSON: its rows, and then its verdict and routes. */
final class RunData {
  /** Violations that are listed although the limit is reached. */
  static final int EXTRA_VIOLATIONS = 10_000;

  private final Citations citations;
  private final int limit;
  private final OutputStream out;
  private final RowWriter rows;
  private int extraViolations;
  private long omitted;

  /** Begins to write. */
  RunData(Citations citations, int limit, OutputStream out) throws IOException {
    this.citations = citations;
    this.limit = limit;
    this.out = out;
    rows = new RowWriter(out);
    out.write('{');
    rows.open();
  }

  static void write(HtmlReport.Run run, int limit, OutputStream out) throws IOException {
    Citations citations = new Citations(run.verdict().findings());
    RunData data = new RunData(citations, limit, out);
    RowReader reader = new RowReader(run.definition().scenario(), citations, data::add);
    run.replay().accept(reader);
    data.finish(run.definition(), run.verdict(), reader.finish(), 0);
  }

  void add(Row row) {
    List<Integer> findings = citations.of(row.entry());
    if (rows.count() < limit
        || !findings.isEmpty()
        || row.entry() instanceof Entry.Start
        || row.entry() instanceof Entry.End
        || (row.violation() != null && extraViolations++ < EXTRA_VIOLATIONS)) {
      rows.add(row.entry(), row.facts(findings));
    } else {
      omitted++;
    }
  }

  /** Ends the run. {@code withheld} counts the rows that the caller never added. */
  void finish(Definition definition, Verdict verdict, RouteTotals routes, long withheld)
      throws IOException {
    rows.finish();
    Map<String, @Nullable Object> rest =
        Json.object(
            "case", definition.caseName(),
            "description", definition.scenario().description(),
            "proxy", definition.scenario().proxy().enabled(),
            "word", verdict.word(),
            "summary", verdict.summary(),
            "succeeded", verdict.succeeded(),
            "capturing", verdict.capturing(),
            "verdict", verdict.json(),
            "routes", routes.json(),
            "omitted", omitted + withheld);
    out.write(("," + Json.write(rest).substring(1)).getBytes(UTF_8));
  }
}
