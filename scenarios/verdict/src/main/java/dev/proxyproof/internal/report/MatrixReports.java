package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.report.html.HtmlReport;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files that cover a whole matrix. Each network's own are in a folder of its name. */
public final class MatrixReports {
  static final String JSON = "matrix.json";

  private MatrixReports() {}

  /** The map has the scenario of each network that has a verdict, by its name. */
  public static void write(
      Path folder, String title, List<NetworkResult> results, Map<String, Definition> ran) {
    boolean passed = results.stream().noneMatch(NetworkResult::failsTheMatrix);
    List<Map<String, @Nullable Object>> networks =
        results.stream().map(NetworkResult::json).toList();
    Outputs outputs = new Outputs(folder);
    outputs.write(
        JSON,
        Json.writeIndented(
                Json.object("v", 1, "passed", passed, "title", title, "networks", networks))
            + "\n");
    outputs.write(
        "junit.xml",
        JunitXml.of(title, results.stream().map(MatrixReports::testCase).toList(), ""));
    outputs.write("summary.md", summary(title, passed, results));
    List<HtmlReport.Run> runs = new ArrayList<>();
    for (NetworkResult each : results) {
      Definition definition = ran.get(each.network().name());
      if (definition != null && each.verdict() != null) {
        runs.add(
            HtmlReport.Run.saved(
                definition,
                each.verdict(),
                folder.resolve(each.network().name()).resolve(Outputs.JOURNAL)));
      }
    }
    if (!runs.isEmpty()) {
      HtmlReport.write(
          folder,
          title,
          Map.of(
              "matrix",
              Json.object(
                  "passed",
                  passed,
                  "summary",
                  NetworkResult.summary(results),
                  "networks",
                  networks)),
          runs);
    }
  }

  private static JunitXml.Case testCase(NetworkResult row) {
    String name = row.network().name();
    if (row.failsTheMatrix()) {
      return new JunitXml.Case(
          name,
          row.cause(),
          EnumNames.of(row.result()),
          row.verdict() == null ? "" : Finding.text(row.verdict().errors()));
    }
    return row.result() == NetworkResult.Result.PASSED
        ? JunitXml.Case.of(name, List.of())
        : JunitXml.Case.skipped(name, row.cause());
  }

  private static String summary(String title, boolean passed, List<NetworkResult> results) {
    StringBuilder text =
        new StringBuilder(
            "## " + (passed ? "PASSED" : "FAILED") + ": " + Summary.code(title) + "\n\n");
    text.append(NetworkResult.summary(results))
        .append(".\n\n| Network | Result | First cause |\n|---|---|---|\n");
    for (NetworkResult row : results) {
      String word = row.failsTheMatrix() ? "**" + row.result().word + "**" : row.result().word;
      text.append(
          "| %s | %s | %s |\n"
              .formatted(
                  Summary.code(row.network().name()),
                  word,
                  row.cause().isEmpty() ? "" : Summary.code(row.cause())));
    }
    return text.toString();
  }
}
