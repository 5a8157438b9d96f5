package dev.proxyproof.acceptance.embed;

import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.function.Executable;

final class Failures {
  private Failures() {}

  /** The text of an assertion that must fail, without the line numbers of its frames. */
  static String of(Executable assertion) {
    return assertThrows(AssertionError.class, assertion)
            .getMessage()
            .replaceAll("\\.java:\\d+\\)", ".java)")
        + "\n";
  }
}
