package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.report.html.HtmlReport;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import dev.proxyproof.journal.Outcome;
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
public record Snapshot(Scenario scenario, List<Entry> entries, HostLog hosts) {
  /** The errors that no later traffic could mend. */
  private static final Set<FindingCode> VIOLATIONS =
      EnumSet.of(
          FindingCode.BYPASS,
          FindingCode.PROXIED_METADATA,
          FindingCode.UNEXPECTED_PROXY,
          FindingCode.UNEXPECTED_CONTACT,
          FindingCode.CREDENTIAL_LEAK,
          FindingCode.HANDLER_FAILED,
          FindingCode.CHILD_PROCESS,
          FindingCode.JOURNAL_INCOMPLETE,
          FindingCode.BLIND_SPOT);

  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  public Snapshot(Scenario scenario, List<Entry> entries) {
    this(scenario, entries, new HostLog());
  }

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

  /** What these hosts received. It throws where a real server did, as the list would lack that. */
  public List<KeptRequest> requests(HostPattern pattern) {
    Rule rule = Rule.of(pattern, Rule.Via.ANY);
    for (Attempt attempt : attempts()) {
      if (attempt.outcome() == Outcome.FORWARDED
          && rule.matchesHost(String.valueOf(attempt.host()), attempt.port())) {
        throw new IllegalStateException(
            attempt.host()
                + " was forwarded to a real server, so the lab did not keep its requests; ask that server, or use handle(...)");
      }
    }
    return hosts.requests().stream()
        .filter(each -> rule.matchesHost(each.head().host(), each.head().target().port()))
        .toList();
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
    return violations().stream()
        .filter(f -> f.code() != FindingCode.BLIND_SPOT && f.code() != FindingCode.HANDLER_FAILED)
        .toList();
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
    Verdict verdict = verdict();
    warn(verdict.findings());
    for (Finding finding : verdict.errors()) {
      boolean counts =
          switch (finding.code()) {
            case BYPASS, CHILD_PROCESS, BLIND_SPOT, JOURNAL_INCOMPLETE -> true;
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
        .filter(
            finding ->
                finding.code() == FindingCode.UNRECORDED_HOST
                    || (finding.code() == FindingCode.CHILD_PROCESS && !finding.isError()))
        .map(
            finding ->
                finding.code() == FindingCode.CHILD_PROCESS
                    ? finding.text()
                    : "unrecorded-host: " + finding.message())
        .filter(WARNED::add)
        .forEach(
            caveat -> System.getLogger("dev.proxyproof").log(System.Logger.Level.WARNING, caveat));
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
    List<Finding> shown = verdict.findings().stream().filter(Snapshot::bearsOnAFailure).toList();
    return new LabFailure(FailureText.of(heading, shown, this), shown);
  }

  /** What may explain a test's own failure. It stopped early, so unmet rules say nothing. */
  public List<Finding> notes() {
    return verdict().findings().stream()
        .filter(finding -> !finding.code().isError())
        .filter(finding -> finding.severity().compareTo(Finding.Severity.OPEN) <= 0)
        .toList();
  }

  /** That the lab helped the test's own JVM is true of nearly every test. */
  private static boolean bearsOnAFailure(Finding finding) {
    return finding.code() != FindingCode.ASSISTED || finding.severity() != Finding.Severity.REMARK;
  }
}
