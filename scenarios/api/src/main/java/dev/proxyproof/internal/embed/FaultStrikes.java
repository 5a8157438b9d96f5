package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.policy.FaultRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Checks that a test met the failures that it staged. */
public final class FaultStrikes {
  private FaultStrikes() {}

  public static Claim.Result check(Snapshot snapshot) {
    List<FaultRule> faults = snapshot.scenario().faults();
    if (faults.isEmpty()) {
      return Claim.Result.failed(
          "NOT-SEEN  the scenario has no fault that could strike", snapshot, true);
    }
    long since =
        snapshot.entries().stream()
            .filter(
                entry ->
                    entry instanceof Entry.Event event
                        && event.kind().equals(Entry.Event.FAULTS_REPLACED))
            .mapToLong(Entry::seq)
            .max()
            .orElse(0);
    List<Attempt> attempts = snapshot.attempts();
    List<String> unmet = new ArrayList<>();
    for (int i = 0; i < faults.size(); i++) {
      FaultRule fault = faults.get(i);
      String number = Integer.toString(i + 1);
      long struck =
          attempts.stream()
              .filter(each -> each.seq() > since && number.equals(each.detail(Detail.FAULT_RULE)))
              .count();
      int expected = Objects.requireNonNullElse(fault.times(), 1);
      if (struck < expected) {
        unmet.add(
            FailureText.block(
                "NOT-SEEN  fault %s, on %s%s, struck %d of %d times"
                    .formatted(
                        number, fault.host(), Objects.toString(fault.path(), ""), struck, expected),
                "remedy",
                "check its host, path, method and after, and whether an earlier fault takes its requests"));
      }
    }
    return unmet.isEmpty()
        ? Claim.Result.HOLDS
        : Claim.Result.failed(String.join("\n\n", unmet), snapshot, false);
  }
}
