package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.journal.Route;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the evaluator makes of a run.
 *
 * @param findings errors first, then notes, then those that are known
 * @param rules one for each of the scenario's {@code expect} rules
 * @param traffic the attempts with their repeats folded, in order of first appearance
 * @param unlisted attempts beyond the limit of {@code traffic}
 * @param failed the attempts that did not work; the first leg of a login is neither
 * @param hasProxy whether the scenario's network has one
 * @param capturing whether any lab was seeing direct traffic
 */
public record Verdict(
    List<Finding> findings,
    List<RuleResult> rules,
    List<Row> traffic,
    long unlisted,
    long proxied,
    long direct,
    long worked,
    long failed,
    boolean hasProxy,
    boolean capturing,
    List<String> placements,
    List<String> blindSpots,
    List<FindingCode> reproduces) {

  /** A rule, how many fetches satisfied it, and whether no error is due to it. */
  public record RuleResult(String rule, long satisfiedBy, boolean passed) {}

  /** Attempts that looked alike, and the error that they are, if any. */
  public record Row(
      Route route,
      @Nullable String host,
      String fetch,
      String result,
      boolean worked,
      @Nullable FindingCode violation,
      long count) {
    public static Row of(Fetch fetch, @Nullable FindingCode violation, long count) {
      Attempt it = fetch.attempt();
      return new Row(
          it.route(), it.host(), fetch.what(), fetch.result(), fetch.worked(), violation, count);
    }
  }

  /** The same run, with its findings weighed anew. */
  Verdict with(List<Finding> others) {
    return new Verdict(
        others,
        rules,
        traffic,
        unlisted,
        proxied,
        direct,
        worked,
        failed,
        hasProxy,
        capturing,
        placements,
        blindSpots,
        reproduces);
  }

  /** The verdict itself, whatever {@code reproduces} says. */
  public boolean passed() {
    return errors().isEmpty();
  }

  /** What the exit status follows: it passed, or it failed in the way that the case reproduces. */
  public boolean succeeded() {
    return reproduces.isEmpty() ? passed() : notReproduced().isEmpty();
  }

  /** The codes of {@code reproduces} that are not among the errors. */
  public List<FindingCode> notReproduced() {
    List<FindingCode> found = errors().stream().map(Finding::code).toList();
    return reproduces.stream().filter(code -> !found.contains(code)).toList();
  }

  public List<Finding> errors() {
    return findings.stream().filter(Finding::isError).toList();
  }

  /** PASSED, FAILED, REPRODUCED or NOT REPRODUCED. */
  public String word() {
    if (reproduces.isEmpty()) {
      return passed() ? "PASSED" : "FAILED";
    }
    return succeeded() ? "REPRODUCED" : "NOT REPRODUCED";
  }

  /** What follows {@link #word}, in one line. */
  public String summary() {
    String counts =
        (hasProxy || proxied > 0 ? proxied + " through the proxy, " : "")
            + (capturing || direct > 0 ? direct + " direct" : "direct traffic not watched")
            + (worked + failed == 0
                ? ""
                : "; " + worked + " worked" + (failed == 0 ? "" : ", " + failed + " did not"));
    if (!reproduces.isEmpty()) {
      List<FindingCode> codes = succeeded() ? reproduces : notReproduced();
      String names = String.join(", ", codes.stream().map(EnumNames::of).toList());
      return (succeeded() ? names + ", as the case expects; " : "no " + names + "; ") + counts;
    }
    int errors = errors().size();
    long known =
        findings.stream().filter(finding -> finding.severity() == Finding.Severity.KNOWN).count();
    long notes = findings.size() - errors - known;
    return (errors == 0 ? "" : errors + (errors == 1 ? " error; " : " errors; "))
        + counts
        + (notes == 0 ? "" : "; " + notes + (notes == 1 ? " note" : " notes"))
        + (known == 0 ? "" : "; " + known + " known");
  }

  /** The content of {@code verdict.json}, as a mutable map. */
  public Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json = Json.object("v", 1, "passed", passed());
    if (!reproduces.isEmpty()) {
      json.putAll(Json.object("reproduces", reproduces, "reproduced", succeeded()));
    }
    json.put("findings", findings.stream().map(Finding::json).toList());
    json.put("rules", rules.stream().map(Verdict::json).toList());
    json.put(
        "attempts",
        Json.object("proxy", proxied, "direct", direct, "worked", worked, "failed", failed));
    json.put("placement", String.join(", ", placements));
    json.put("blindSpots", blindSpots);
    return json;
  }

  private static Map<String, @Nullable Object> json(RuleResult result) {
    return Json.object(
        "rule", result.rule(), "passed", result.passed(), "satisfiedBy", result.satisfiedBy());
  }
}
