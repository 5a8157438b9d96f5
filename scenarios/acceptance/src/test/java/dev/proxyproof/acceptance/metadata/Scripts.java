package dev.proxyproof.acceptance.metadata;

import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;

/** The client scripts of these tests. */
final class Scripts {
  private Scripts() {}

  static Path folder() {
    return Needs.root().resolve("scenarios/acceptance/src/test/resources/metadata");
  }

  /** Debian's Python, once it is known to have these modules. */
  static String python(String... modules) {
    for (String module : modules) {
      Needs.that(
          Files.exists(Path.of("/usr/lib/python3/dist-packages", module)),
          "Python's " + module + " is not installed; .ci/install gets it");
    }
    return "/usr/bin/python3";
  }
}
