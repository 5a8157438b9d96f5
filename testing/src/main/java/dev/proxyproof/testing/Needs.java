package dev.proxyproof.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** What a test needs of its machine. A lack skips the test, or fails it in CI. */
public final class Needs {
  private static final Set<String> ANNOUNCED = ConcurrentHashMap.newKeySet();

  private Needs() {}

  public static void that(boolean present, String lack) {
    if (!present && System.getenv("PROXYPROOF_NO_SKIPS") != null) {
      throw new AssertionError("this test may not be skipped here: " + lack);
    }
    if (!present) {
      announce(lack);
    }
    Assumptions.assumeTrue(present, lack);
  }

  /** Surefire only counts skipped tests, so this gives each class's reasons. */
  private static void announce(String lack) {
    String test =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(frame -> frame.getClassName().replaceAll(".*\\.|\\$.*", ""))
                        .filter(name -> name.endsWith("Test"))
                        .findFirst()
                        .orElse("a test"));
    String line = "Skipped in " + test + ": " + lack;
    if (ANNOUNCED.add(line)) {
      System.out.println(line);
    }
  }

  /** Call this before naming any real host or address. */
  public static void sealed() {
    that(
        isSealed(),
        "the test JVM is not in a network namespace of its own; that needs Linux, iproute2, and user namespaces or root");
    if (System.getProperty("proxyproof.jar") != null) {
      // Nearly every acceptance test that names a host runs these.
      Stream.of("curl", "mount", "nft").forEach(Needs::program);
    }
  }

  /** A program from the checkout's {@code .tools/bin}, the system's folders or the PATH. */
  public static String program(String name) {
    String path = root() + "/.tools/bin:/usr/bin:/usr/sbin:" + System.getenv("PATH");
    Optional<Path> found =
        Stream.of(path.split(":"))
            .map(dir -> Path.of(dir, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), name + " is not installed; .ci/install gets it");
    return found.orElseThrow().toString();
  }

  /** Something that {@code .ci/install} unpacks under {@code .tools}. */
  public static Path tool(String relative) {
    Path path = root().resolve(".tools").resolve(relative);
    that(Files.exists(path), path + " is missing; .ci/install gets it");
    return path;
  }

  /** The checkout. */
  public static Path root() {
    return Path.of(System.getProperty("proxyproof.root"));
  }

  static boolean isSealed() {
    String outer = System.getenv("PROXYPROOF_OUTER_NETNS");
    try {
      return outer != null
          && !Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString().equals(outer)
          && Files.readAllLines(Path.of("/proc/self/net/route")).stream()
              .noneMatch(route -> route.matches("\\S+\\s+00000000\\s.*"));
    } catch (IOException e) {
      return false;
    }
  }
}
