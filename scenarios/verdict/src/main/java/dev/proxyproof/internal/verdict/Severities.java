package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.KnownFinding;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a scenario's {@code known} and {@code strict} to the findings. */
final class Severities {
  private Severities() {}

  static List<Finding> apply(Scenario scenario, List<Finding> findings) {
    List<Finding> all = new ArrayList<>(findings);
    all.replaceAll(finding -> marked(scenario.baseline(), finding));
    for (KnownFinding known : scenario.baseline()) {
      for (HostPattern host : hostsOf(known)) {
        if (findings.stream().noneMatch(finding -> lists(known, host, finding))) {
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

  /** The finding as a known one, if the baseline lists it. */
  static Finding marked(List<KnownFinding> baseline, Finding finding) {
    for (KnownFinding known : baseline) {
      if (hostsOf(known).stream().anyMatch(host -> lists(known, host, finding))) {
        String reason = known.reason() == null ? "" : " (known: " + known.reason() + ")";
        return finding.withRemedy(finding.remedy() + reason).as(Finding.Severity.KNOWN);
      }
    }
    return finding;
  }

  /** An entry without a host has the one host null, which stands for all. */
  private static List<@Nullable HostPattern> hostsOf(KnownFinding known) {
    return known.host().isEmpty() ? Collections.singletonList(null) : new ArrayList<>(known.host());
  }

  private static boolean lists(KnownFinding known, @Nullable HostPattern host, Finding finding) {
    return known.covers(finding.code(), finding.protocol())
        && (host == null
            || (finding.host() != null && host.matches(finding.host(), finding.port())));
  }

  private static Finding fixed(KnownFinding known, @Nullable HostPattern host) {
    String message =
        "the known "
            + EnumNames.of(Objects.requireNonNull(known.code()))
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
