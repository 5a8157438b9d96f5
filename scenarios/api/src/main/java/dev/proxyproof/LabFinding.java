package dev.proxyproof;

import static java.util.Objects.requireNonNullElse;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.verdict.Finding;
import org.jspecify.annotations.Nullable;

/** One thing that a {@link LabVerdict} has to say, with its repeats folded. It is immutable. */
public final class LabFinding {
  private final Finding finding;

  /** What a finding does to the verdict. Later versions may add constants. */
  public enum Severity {
    /** It fails the verdict. */
    ERROR,
    /** It is only shown. */
    NOTE,
    /** It is only shown, because the scenario lists it under {@code known}. */
    KNOWN
  }

  LabFinding(Finding finding) {
    this.finding = finding;
  }

  /** {@return its kind as {@code verdict.json} spells it, such as {@code untrusted-ca}} */
  public String code() {
    return EnumNames.of(finding.code());
  }

  /** {@return what it does to the verdict} */
  public Severity severity() {
    return switch (finding.severity()) {
      case ERROR -> Severity.ERROR;
      case OPEN, REMARK -> Severity.NOTE;
      case KNOWN -> Severity.KNOWN;
    };
  }

  /** {@return the host that it is about, or "" if it is about the whole run} */
  public String host() {
    return requireNonNullElse(finding.host(), "");
  }

  /** {@return what happened, for people to read} */
  public String message() {
    return finding.message();
  }

  /** {@return the line, process or user agent behind it, or "" if that is not known} */
  public String from() {
    return requireNonNullElse(finding.from(), "");
  }

  /** {@return what to change, for people to read} */
  public String remedy() {
    return finding.remedy();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LabFinding that && finding.equals(that.finding);
  }

  @Override
  public int hashCode() {
    return finding.hashCode();
  }

  /** Returns the finding as a failure shows it. Its form may change. */
  @Override
  public String toString() {
    return finding.text();
  }
}
