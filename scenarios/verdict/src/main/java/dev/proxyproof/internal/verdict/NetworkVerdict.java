package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges a workload's run in one network of a matrix, against its run in the plain one. */
public final class NetworkVerdict {
  /** A network that refuses every fetch is not asked to complete any. */
  private static final Set<FindingCode> UNMET =
      EnumSet.of(FindingCode.NOT_SEEN, FindingCode.NOT_COMPLETED, FindingCode.NODE_MISSING);

  private static final String SEE_OUTPUT =
      "see the workload's output in this network, which --out keeps in workload.log";

  private NetworkVerdict() {}

  /** A finished run. Its exit is null when the workload did not end by itself. */
  public record Run(Verdict verdict, Reach reach, @Nullable Integer exit) {}

  /** Without a scenario every host answers 404, so an exit that follows from that is no failure. */
  public static Verdict ofPlain(Run plain, boolean exitWasGiven) {
    boolean excused =
        !exitWasGiven
            && plain.exit() != null
            && !isCrash(plain.exit())
            && plain.reach().endedOnUnservedHosts()
            && plain.verdict().errors().stream()
                .allMatch(error -> error.code() == FindingCode.WORKLOAD_FAILED);
    return plain
        .verdict()
        .with(
            plain.verdict().findings().stream()
                .map(finding -> excused && finding.isError() ? unserved(finding) : finding)
                .toList());
  }

  /** A shell's statuses for a program that did not start, or that a signal ended. */
  private static boolean isCrash(int exit) {
    return exit == 126 || exit == 127 || (exit > 128 && exit <= 128 + 64);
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
      findings.add(
          withRemedyFor(network, finding, run, plain)
              .as(severity(finding, network, scenario, plain)));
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

  /** A run's own remedy would change the scenario, although that was right for plain. */
  private static Finding withRemedyFor(Network network, Finding finding, Run run, Run plain) {
    String must =
        network.about().must() == null ? "" : ". To pass: " + network.about().must().strip();
    boolean otherExit =
        finding.code() == FindingCode.WORKLOAD_FAILED
            && run.exit() != null
            && !run.exit().equals(plain.exit());
    boolean noAttempt =
        finding.code() == FindingCode.NOT_SEEN
            && run.reach().targets().isEmpty()
            && !plain.reach().targets().isEmpty()
            && finding.rule() == Finding.NO_RULE;
    return otherExit || noAttempt ? finding.withRemedy(SEE_OUTPUT + must) : finding;
  }

  private static Finding.Severity severity(
      Finding finding, Network network, Scenario scenario, Run plain) {
    Network.Ending ending = network.about().ending();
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
    return isIn(plain, finding) && !failsWhatIsTried(finding, network, scenario)
        ? own
        : Finding.Severity.ERROR;
  }

  /**
   * A client that fails the network's own login or certificate is not excused by failing plain's.
   */
  private static boolean failsWhatIsTried(Finding finding, Network network, Scenario scenario) {
    return switch (finding.code()) {
      case PROXY_AUTH -> network.sets("proxy.auth");
      case UNTRUSTED_CA, TLS_FAILED ->
          network.about().uses() == Network.Uses.TLS
              || (scenario.proxy().tls() && network.sets("proxy.tls"));
      default -> false;
    };
  }

  private static boolean isIn(Run run, Finding finding) {
    return run.verdict().findings().stream()
        .anyMatch(
            each -> each.code() == finding.code() && Objects.equals(each.host(), finding.host()));
  }

  private static boolean isConsequence(Finding finding) {
    return UNMET.contains(finding.code()) || finding.code() == FindingCode.WORKLOAD_FAILED;
  }

  private static List<Finding> lostFetches(
      Run run, Run plain, Network.Ending ending, List<Finding> findings) {
    List<Finding> lost = new ArrayList<>();
    plain
        .reach()
        .targets()
        .forEach(
            (name, before) -> {
              if (findings.stream().anyMatch(finding -> explainsLoss(finding, before, plain))) {
                return;
              }
              Reach.Target now = run.reach().targets().get(name);
              Fetch stopped = now == null ? null : now.stopped();
              missing(before.fetches(), now == null ? List.of() : now.fetches(), ending)
                  .map(fetch -> lost(before.host(), fetch, "reached its origin", stopped))
                  .or(
                      () ->
                          missing(before.served(), now == null ? List.of() : now.served(), ending)
                              .map(fetch -> lost(before.host(), fetch, "succeeded", null)))
                  .or(() -> notRetried(before, now, ending))
                  .ifPresent(lost::add);
            });
    return lost;
  }

  /**
   * The journal has no queries or bodies, so another fetch of the same path looks like a retry.
   * Only the count tells them apart.
   */
  private static Optional<Finding> notRetried(
      Reach.Target before, Reach.@Nullable Target now, Network.Ending ending) {
    if (ending != Network.Ending.WORKS
        || now == null
        || now.whole() >= before.whole()
        || (now.stopped() == null && now.whole() == now.reached())) {
      return Optional.empty();
    }
    return Optional.of(
        notCompleted(
            before.host(),
            "a fetch from "
                + before.host()
                + " failed and was not repeated: "
                + now.whole()
                + " got through, against "
                + before.whole()
                + " in plain",
            now.stopped()));
  }

  private static boolean explainsLoss(Finding finding, Reach.Target target, Run plain) {
    return target.host().equals(finding.host())
        && (finding.isError()
            || (finding.severity() == Finding.Severity.KNOWN && !isIn(plain, finding)));
  }

  /** Paths may be random, so a target's different fetches are counted, and not compared by name. */
  private static Optional<String> missing(
      List<String> before, List<String> now, Network.Ending ending) {
    int needed = ending == Network.Ending.COPES ? 1 : before.size();
    return now.size() >= needed
        ? Optional.empty()
        : before.stream().filter(fetch -> !now.contains(fetch)).findFirst();
  }

  private static Finding lost(String host, String fetch, String how, @Nullable Fetch stopped) {
    return notCompleted(
        host,
        Printable.of(fetch, 200)
            + (" " + how + " in plain, and not here")
            + (stopped == null ? "" : ": " + stopped.result()),
        stopped);
  }

  private static Finding notCompleted(String host, String message, @Nullable Fetch stopped) {
    return new Finding(
        FindingCode.NOT_COMPLETED,
        host,
        message,
        null,
        stopped == null ? Senders.NONE : Senders.of(stopped.attempt()),
        SEE_OUTPUT,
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
