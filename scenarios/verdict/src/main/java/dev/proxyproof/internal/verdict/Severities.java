package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.KnownFinding;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies a scenario's {@code known} and {@code strict} to the findings. */
final class Severities {
  private Severities() {}

  static List<Finding> apply(Scenario scenario, List<Finding> findings) {
    List<Finding> all = new ArrayList<>(findings);
    for (KnownFinding known : scenario.known()) {
      if (known.host().isEmpty() && !markKnown(all, known, finding -> true)) {
        all.add(fixed(known, null));
      }
      for (HostPattern host : known.host()) {
        if (!markKnown(all, known, finding -> isOn(host, finding))) {
          all.add(fixed(known, host));
        }
      }
    }
    if (scenario.strict()) {
      all.replaceAll(
          finding ->
              finding.severity() == Finding.Severity.OPEN
                  ? finding.as(Finding.Severity.ERROR)
                  : finding);
    }
    return all;
  }

  /** Whether it is an error that the baseline does not list. */
  static boolean fails(List<KnownFinding> baseline, Finding finding) {
    return finding.isError()
        && baseline.stream()
            .noneMatch(
                known ->
                    known.covers(finding.code(), finding.protocol())
                        && known.host().stream().anyMatch(host -> isOn(host, finding)));
  }

  private static boolean isOn(HostPattern host, Finding finding) {
    return finding.host() != null && host.matches(finding.host(), finding.port());
  }

  /** Says whether there was any such finding. */
  private static boolean markKnown(
      List<Finding> findings, KnownFinding known, Predicate<Finding> onHost) {
    boolean found = false;
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      if (known.covers(finding.code(), finding.protocol()) && onHost.test(finding)) {
        found = true;
        boolean explain = known.reason() != null && finding.severity() != Finding.Severity.KNOWN;
        findings.set(
            i,
            (explain
                    ? finding.withRemedy(finding.remedy() + " (known: " + known.reason() + ")")
                    : finding)
                .as(Finding.Severity.KNOWN));
      }
    }
    return found;
  }

  private static Finding fixed(KnownFinding known, @Nullable HostPattern host) {
    String message =
        "the known "
            + EnumNames.of(known.code())
            + (host == null ? "" : " of " + host)
            + " did not occur";
    return new Finding(
            FindingCode.KNOWN_FIXED,
            host == null ? null : host.host(),
            message,
            null,
            Senders.NONE,
            "if it is fixed, take it out of known, so that it cannot come back unnoticed",
            List.of(),
            0,
            Finding.NO_RULE)
        .as(Finding.Severity.REMARK);
  }
}
