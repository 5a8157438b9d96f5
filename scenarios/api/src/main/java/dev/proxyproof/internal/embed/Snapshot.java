package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.report.html.HtmlReport;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import dev.proxyproof.journal.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A running lab's journal at one moment, with the scenario that judges it. */
public record Snapshot(Scenario scenario, List<Entry> entries) {
  /** The errors that no later traffic could mend. */
  private static final Set<FindingCode> VIOLATIONS =
      EnumSet.of(
          FindingCode.BYPASS,
          FindingCode.PROXIED_METADATA,
          FindingCode.UNEXPECTED_PROXY,
          FindingCode.UNEXPECTED_CONTACT,
          FindingCode.CREDENTIAL_LEAK,
          FindingCode.JOURNAL_INCOMPLETE,
          FindingCode.BLIND_SPOT);

  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  public static boolean isViolation(Finding finding) {
    return finding.isError() && VIOLATIONS.contains(finding.code());
  }

  public Verdict verdict() {
    return Evaluator.of(scenario, entries).verdictSoFar();
  }

  /** Writes {@code report.html} into the folder, and gives its path. */
  public Path writeReport(Path folder, String title) {
    String caseName = entries.get(0) instanceof Entry.Start start ? start.caseName() : null;
    Definition definition =
        new Definition("".equals(caseName) ? null : caseName, Node.object(), scenario, false);
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw CannotRun.unwritable(folder, e);
    }
    HtmlReport.write(
        folder, title, List.of(new HtmlReport.Run(definition, verdict(), entries::forEach)));
    return folder.resolve("report.html");
  }

  /** Each request, tunnel and bare connection, once. */
  public List<Attempt> attempts() {
    return FetchJoiner.withTunnels(entries);
  }

  /** The violations that the scenario does not say it reproduces. */
  public List<Finding> violations() {
    return verdict().errors().stream()
        .filter(finding -> isViolation(finding) && !scenario.reproduces().contains(finding.code()))
        .toList();
  }

  /** New rules judge the whole journal, so they could hide what broke the old ones. */
  void requireNothingExcused(Scenario before) {
    Snapshot then = new Snapshot(before, entries);
    if (routeViolations().isEmpty() && !then.routeViolations().isEmpty()) {
      throw new AssertionError(
          FailureText.join(
              FailureText.of(then.routeViolations(), then),
              "An update cannot excuse what came before it; move it ahead of that traffic."));
    }
  }

  private List<Finding> routeViolations() {
    return violations().stream().filter(f -> f.code() != FindingCode.BLIND_SPOT).toList();
  }

  /** Why it proves nothing, if it has no attempt and its scenario does not ask for that. */
  public List<Finding> noTraffic() {
    Verdict verdict = verdict();
    return verdict.proxied() + verdict.direct() > 0
        ? List.of()
        : verdict.errors().stream()
            .filter(
                finding ->
                    finding.code() == FindingCode.NOT_SEEN
                        || finding.code() == FindingCode.INVALID_CONFIG)
            .toList();
  }

  /** What keeps "nothing went around the proxy" from being true, or from being known. */
  public List<Finding> bypasses() {
    Set<Long> direct =
        attempts().stream()
            .filter(attempt -> attempt.route() == Route.DIRECT)
            .map(Attempt::seq)
            .collect(Collectors.toSet());
    List<Finding> found = new ArrayList<>();
    for (Finding finding : verdict().errors()) {
      boolean counts =
          switch (finding.code()) {
            case BYPASS, BLIND_SPOT, JOURNAL_INCOMPLETE -> true;
            case UNEXPECTED_CONTACT ->
                finding.count() > finding.entries().size()
                    || finding.entries().stream().anyMatch(direct::contains);
            default -> false;
          };
      if (counts) {
        found.add(finding);
      }
    }
    return found.isEmpty() ? noTraffic() : found;
  }

  /** Judges it by one rule, in place of the scenario's. */
  public Evaluator.Check check(Rule rule) {
    Evaluator.Check check = Evaluator.check(scenario, rule, entries);
    warn(check.findings());
    return check;
  }

  /** A passing assertion has no message, so what it could not see goes to the log, once. */
  private static void warn(List<Finding> findings) {
    findings.stream()
        .filter(finding -> finding.code() == FindingCode.UNRECORDED_HOST)
        .map(Finding::message)
        .filter(WARNED::add)
        .forEach(
            caveat ->
                System.getLogger("dev.proxyproof")
                    .log(System.Logger.Level.WARNING, "unrecorded-host: " + caveat));
  }

  /** Why the scenario does not succeed, or null if it does. */
  public @Nullable LabFailure failure() {
    Verdict verdict = verdict();
    warn(verdict.findings());
    if (verdict.succeeded()) {
      return null;
    }
    String heading =
        verdict.reproduces().isEmpty() ? "" : verdict.word() + "  " + verdict.summary();
    return new LabFailure(FailureText.of(heading, verdict.findings(), this), verdict.findings());
  }
}
