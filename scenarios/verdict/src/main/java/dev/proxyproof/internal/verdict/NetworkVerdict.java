package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a workload's run in one network of a matrix, against its run in the plain one. */
public final class NetworkVerdict {
  /** A network that refuses every fetch is not asked to complete any. */
  private static final Set<FindingCode> UNMET =
      EnumSet.of(FindingCode.NOT_SEEN, FindingCode.NOT_COMPLETED, FindingCode.NODE_MISSING);

  private NetworkVerdict() {}

  /** A finished run. Its exit is null when the workload did not end by itself. */
  public record Run(Verdict verdict, Reach reach, @Nullable Integer exit) {}

  /** Null when the workload did what the network is about. */
  public static @Nullable String whyNotApplicable(Network network, Scenario scenario, Reach reach) {
    Stream<Reach.Target> targets = reach.targets().values().stream();
    return switch (network.about().uses()) {
      case ANYTHING -> null;
      case PROXY ->
          targets.anyMatch(Reach.Target::needsProxy)
              ? null
              : "the workload has no fetch for the proxy";
      case TLS ->
          targets.anyMatch(each -> each.needsProxy() && each.isSecure())
              ? null
              : "the workload sends no TLS through the proxy";
      case AWS_METADATA ->
          scenario.cloud().provider() == CloudSettings.Provider.AWS
                  && targets.anyMatch(each -> Hosts.isMetadata(each.host()))
              ? null
              : "the workload does not use AWS's metadata";
    };
  }

  /** Without a scenario every host answers 404, so an exit that follows from that is no failure. */
  public static Verdict ofPlain(Run plain, boolean exitWasGiven) {
    boolean excused =
        !exitWasGiven
            && plain.exit() != null
            && plain.reach().metUnservedHost()
            && plain.verdict().errors().stream()
                .allMatch(error -> error.code() == FindingCode.WORKLOAD_FAILED);
    return plain
        .verdict()
        .with(
            plain.verdict().findings().stream()
                .map(finding -> excused && finding.isError() ? unserved(finding) : finding)
                .toList());
  }

  private static Finding unserved(Finding failed) {
    return failed
        .withRemedy(
            "serve its hosts under web or replay; what it would fetch after the 404 is not tried")
        .as(Finding.Severity.OPEN);
  }

  /** The run must have been made to expect the exit status that the network calls for. */
  public static Verdict of(Network network, Scenario scenario, Run run, Run plain) {
    Network.Ending ending = network.about().ending();
    List<Finding> findings = new ArrayList<>();
    for (Finding finding : run.verdict().findings()) {
      findings.add(finding.as(severity(finding, ending, scenario, plain)));
    }
    if (ending == Network.Ending.FAILS) {
      findings.addAll(ignoredRefusal(run));
    } else {
      findings.addAll(lostFetches(run, plain, ending, findings));
    }
    findings.sort(
        Comparator.comparing(Finding::severity).thenComparing(NetworkVerdict::isConsequence));
    return run.verdict().with(findings);
  }

  private static Finding.Severity severity(
      Finding finding, Network.Ending ending, Scenario scenario, Run plain) {
    Finding.Severity own = finding.severity();
    if (own == Finding.Severity.KNOWN || own == Finding.Severity.REMARK) {
      return own;
    }
    boolean waitsForRules = scenario.run().until() == RunSettings.Until.EXPECTATIONS;
    if (ending == Network.Ending.FAILS
        && (UNMET.contains(finding.code())
            || (waitsForRules && finding.code() == FindingCode.WORKLOAD_FAILED))) {
      return Finding.Severity.REMARK;
    }
    if (finding.code().isError()) {
      return own;
    }
    if (ending != Network.Ending.WORKS) {
      return Finding.Severity.OPEN;
    }
    return isIn(plain, finding) ? own : Finding.Severity.ERROR;
  }

  private static boolean isIn(Run run, Finding finding) {
    return run.verdict().findings().stream()
        .anyMatch(
            each -> each.code() == finding.code() && Objects.equals(each.host(), finding.host()));
  }

  private static boolean isConsequence(Finding finding) {
    return UNMET.contains(finding.code()) || finding.code() == FindingCode.WORKLOAD_FAILED;
  }

  /** Paths may be random, so a target's different fetches are counted, and not compared by name. */
  private static List<Finding> lostFetches(
      Run run, Run plain, Network.Ending ending, List<Finding> findings) {
    List<Finding> lost = new ArrayList<>();
    plain
        .reach()
        .targets()
        .forEach(
            (name, before) -> {
              Reach.Target now = run.reach().targets().get(name);
              List<String> made = now == null ? List.of() : now.fetches();
              int needed =
                  ending == Network.Ending.COPES
                      ? Math.min(1, before.fetches().size())
                      : before.fetches().size();
              boolean explained =
                  findings.stream()
                      .anyMatch(
                          finding ->
                              before.host().equals(finding.host())
                                  && (finding.isError()
                                      || (finding.severity() == Finding.Severity.KNOWN
                                          && !isIn(plain, finding))));
              if (made.size() < needed && !explained) {
                String fetch =
                    before.fetches().stream()
                        .filter(each -> !made.contains(each))
                        .findFirst()
                        .orElseThrow();
                lost.add(lost(before.host(), fetch, now == null ? null : now.stopped()));
              }
            });
    return lost;
  }

  private static Finding lost(String host, String fetch, @Nullable Fetch stopped) {
    return new Finding(
        FindingCode.NOT_COMPLETED,
        host,
        Printable.of(fetch, 200)
            + " reached its origin in plain, and not here"
            + (stopped == null ? "" : ": " + stopped.result()),
        null,
        stopped == null ? Senders.NONE : Senders.of(stopped.attempt()),
        "see the workload's output in this network, which --out keeps in workload.log",
        stopped == null ? List.of() : List.of(stopped.attempt().seq()),
        stopped == null ? 0 : 1,
        Finding.NO_RULE);
  }

  /** A workload that was never refused has not shown how it takes a refusal. */
  private static List<Finding> ignoredRefusal(Run run) {
    Optional<Fetch> refused =
        run.reach().targets().values().stream()
            .map(Reach.Target::stopped)
            .filter(Objects::nonNull)
            .findFirst();
    if (refused.isEmpty()) {
      return List.of(
          Finding.ofRun(
              FindingCode.NOT_SEEN,
              "no fetch was refused, so nothing was proved",
              "see why the workload did not fetch here what it did in plain",
              List.of()));
    }
    if (!Objects.equals(run.exit(), 0)) {
      return List.of();
    }
    Attempt attempt = refused.get().attempt();
    return List.of(
        new Finding(
            FindingCode.REFUSAL_IGNORED,
            attempt.host(),
            "the workload exited with 0, although "
                + Printable.of(refused.get().what(), 200)
                + " got "
                + refused.get().result(),
            null,
            Senders.of(attempt),
            "check each download's status, and its checksum or signature, and exit with an error where one fails",
            List.of(attempt.seq()),
            1,
            Finding.NO_RULE));
  }
}
