package dev.proxyproof.internal.report.html;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.RuleMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which of a verdict's findings an entry stands behind. */
final class Citations {
  /** An error, and its host if it has one. */
  private record Failure(FindingCode code, @Nullable String host) {}

  private final List<Finding> findings;
  private final Map<Long, List<Integer>> bySeq = new HashMap<>();
  private final Set<Failure> failures = new HashSet<>();

  Citations(List<Finding> findings) {
    this.findings = findings;
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      for (long seq : finding.entries()) {
        bySeq.computeIfAbsent(seq, key -> new ArrayList<>()).add(i);
      }
      if (finding.isError()) {
        failures.add(new Failure(finding.code(), finding.host()));
      }
    }
  }

  /** The indexes of the findings that cite it. */
  List<Integer> of(Entry entry) {
    List<Integer> citing = bySeq.get(entry.seq());
    return citing == null
        ? List.of()
        : citing.stream().filter(index -> isAbout(findings.get(index), entry)).toList();
  }

  /** The first error that cites it. */
  @Nullable Finding error(Entry entry) {
    for (int index : of(entry)) {
      if (findings.get(index).isError()) {
        return findings.get(index);
      }
    }
    return null;
  }

  /**
   * The error that a fetch is in itself, cited or not. There is none where the verdict lists it as
   * known, or did not judge it, as under {@code --since}.
   */
  @Nullable FindingCode breach(Fetch fetch, RuleMatcher.@Nullable Ruling ruling) {
    if (ruling != null && ruling.violation() != null && fails(ruling.violation(), ruling.host())) {
      return ruling.violation();
    }
    Attempt attempt = fetch.attempt();
    return attempt.detail(Detail.CREDENTIAL_LEAK) != null
            && fails(FindingCode.CREDENTIAL_LEAK, attempt.host())
        ? FindingCode.CREDENTIAL_LEAK
        : null;
  }

  private boolean fails(FindingCode code, @Nullable String host) {
    return failures.contains(new Failure(code, host)) || failures.contains(new Failure(code, null));
  }

  /** Journals that are judged together repeat each other's numbers, so the host must fit too. */
  private static boolean isAbout(Finding finding, Entry entry) {
    String host = finding.host();
    if (host == null) {
      return true;
    }
    return entry instanceof Attempt attempt
        ? RuleMatcher.isAimedAt(attempt, host)
        : entry instanceof Entry.Dns lookup && host.equals(lookup.host());
  }
}
