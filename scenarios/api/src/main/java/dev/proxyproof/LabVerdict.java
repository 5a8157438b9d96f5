package dev.proxyproof;

import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.util.List;

/** What a scenario's rules make of a lab's traffic. It is immutable. */
public final class LabVerdict {
  private final Verdict verdict;

  LabVerdict(Verdict verdict) {
    this.verdict = verdict;
  }

  /** {@return whether there is no error, whatever the scenario says that it reproduces} */
  public boolean passed() {
    return verdict.passed();
  }

  /** {@return the errors, then the notes, then the findings that the scenario lists as known} */
  public List<LabFinding> findings() {
    return verdict.findings().stream().map(LabFinding::new).toList();
  }

  /** {@return the findings that fail it} */
  public List<LabFinding> errors() {
    return verdict.errors().stream().map(LabFinding::new).toList();
  }

  /** {@return what the lab could not see, for people to read} */
  public List<String> blindSpots() {
    return verdict.blindSpots();
  }

  /** Returns the verdict and its findings for people to read. Its form may change. */
  @Override
  public String toString() {
    return (verdict.word() + "  " + verdict.summary() + "\n\n" + Finding.text(verdict.findings()))
        .strip();
  }
}
