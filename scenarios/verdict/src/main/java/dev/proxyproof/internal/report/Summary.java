package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.util.List;

/** A verdict in Markdown, for a CI job's page. The workload's text appears only as code. */
final class Summary {
  private static final int MAX_ROWS = 100;
  private static final int MAX_FINDINGS = 50;

  private Summary() {}

  static String of(String title, Verdict verdict) {
    StringBuilder text = new StringBuilder();
    text.append("## ").append(verdict.word()).append(": ").append(code(title)).append("\n\n");
    text.append(verdict.summary()).append(".\n\n");
    List<Finding> findings = verdict.findings();
    if (!findings.isEmpty()) {
      // An indented block has no fence that the text could close.
      text.append(Finding.text(findings.stream().limit(MAX_FINDINGS).toList()).indent(4));
      text.append(more(findings.size() - MAX_FINDINGS, "findings")).append('\n');
    }
    List<Verdict.Row> rows = FetchRows.shown(verdict.traffic(), MAX_ROWS);
    if (!rows.isEmpty()) {
      text.append("| Route | Fetch | Result | Attempts | Finding |\n|---|---|---|--:|---|\n");
      rows.forEach(row -> text.append(row(row)));
      long hidden = FetchRows.attempts(verdict.traffic()) - FetchRows.attempts(rows);
      text.append(more(hidden + verdict.unlisted(), "attempts")).append('\n');
    }
    if (!verdict.blindSpots().isEmpty()) {
      List<String> spots = verdict.blindSpots().stream().map(Summary::code).toList();
      text.append("Not visible to this lab: ").append(String.join(", ", spots)).append(".\n");
    }
    return text.toString();
  }

  private static String row(Verdict.Row row) {
    String finding = row.violation() == null ? "" : "**" + EnumNames.of(row.violation()) + "**";
    return "| %s | %s | %s | %d | %s |\n"
        .formatted(
            EnumNames.of(row.route()), code(row.fetch()), row.result(), row.count(), finding);
  }

  private static String more(long count, String what) {
    return count > 0 ? "\nAnd " + count + " more " + what + ".\n" : "";
  }

  /** Renderers disagree on escapes in a table's code, so these two are written as in a URL. */
  static String code(String text) {
    return "`" + Printable.of(text, 200).replace("`", "%60").replace("|", "%7C") + "`";
  }
}
