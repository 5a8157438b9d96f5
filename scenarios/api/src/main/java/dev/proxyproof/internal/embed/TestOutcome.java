package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a test by its last journal, and by the violations in those that its resets ended. */
public final class TestOutcome {
  private static final String SILENCE =
      "A test that is meant to contact nothing says so with assertThat(lab).neverContacted(\"*\").";

  private final List<Snapshot> earlier = new CopyOnWriteArrayList<>();

  /** Takes a journal that is about to be given up. */
  public void keep(Snapshot snapshot) {
    if (!snapshot.violations().isEmpty()) {
      earlier.add(snapshot);
    }
  }

  /** The journal that best explains a failure: the first with a violation, or else the last. */
  public Snapshot evidence(Snapshot last) {
    return earlier.isEmpty() ? last : earlier.get(0);
  }

  /** Why its scenario did not succeed, or null. */
  public @Nullable LabFailure failure(Snapshot last, boolean silenceExpected) {
    if (!earlier.isEmpty()) {
      return violations(last);
    }
    LabFailure failure = last.failure();
    boolean onlySilent =
        last.scenario().reproduces().isEmpty()
            && last.verdict().errors().stream()
                .allMatch(f -> f.code() == FindingCode.NOT_SEEN && f.host() == null);
    if (failure == null || !onlySilent) {
      return failure;
    }
    return silenceExpected
        ? null
        : new LabFailure(
            FailureText.join(String.valueOf(failure.getMessage()), SILENCE), List.of());
  }

  /** The violations in all its journals, or null when there are none. */
  public @Nullable LabFailure violations(Snapshot last) {
    List<String> texts = new ArrayList<>();
    List<Finding> all = new ArrayList<>();
    for (Snapshot snapshot : Stream.concat(earlier.stream(), Stream.of(last)).toList()) {
      List<Finding> violations = snapshot.violations();
      if (!violations.isEmpty()) {
        texts.add(FailureText.of(violations, snapshot));
        all.addAll(violations);
      }
    }
    return all.isEmpty() ? null : new LabFailure(String.join("\n\n", texts), all);
  }
}
