package dev.proxyproof.internal.cli;

/** The exit statuses of every command. */
final class Exit {
  static final int PASSED = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int CANNOT_RUN = 3;

  /** As a shell reports Ctrl-C. */
  static final int INTERRUPTED = 130;

  private Exit() {}

  static int of(boolean passed) {
    return passed ? PASSED : FAILED;
  }
}
