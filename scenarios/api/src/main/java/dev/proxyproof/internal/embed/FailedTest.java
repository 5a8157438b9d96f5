package dev.proxyproof.internal.embed;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells what the lab knows of a test that has failed, for whatever reason.
 *
 * @param method null for what happened outside the class's tests
 * @param invocation keeps the folders of one method's runs apart; empty, or such as {@code -2}
 */
public record FailedTest(Class<?> type, @Nullable String method, String invocation) {
  private static final int MAX_NAME = 200;

  /** Rides on the test's own exception, which keeps its type and its stack. */
  private static final class SeenByTheLab extends Exception {
    private static final long serialVersionUID = 1;

    SeenByTheLab(String text) {
      super("what proxyproof saw\n\n" + text, null, false, false);
    }
  }

  /**
   * Writes the report, prints its path, and adds the lab's notes to a failure that lacks them.
   *
   * @param thrown null where only the verdict failed
   */
  public void report(Snapshot snapshot, @Nullable Throwable thrown) {
    String where;
    try {
      String title = type.getSimpleName() + (method == null ? "" : "." + method);
      where = "proxyproof report: " + snapshot.writeReport(folder(), title).toAbsolutePath();
    } catch (RuntimeException e) {
      // The test's own failure matters more.
      where = "proxyproof wrote no report: " + e.getMessage();
    }
    System.out.println(where);
    if (thrown != null && !(thrown instanceof LabFailure)) {
      thrown.addSuppressed(
          new SeenByTheLab(FailureText.join(FailureText.of(snapshot.notes(), snapshot), where)));
    }
  }

  /** Such as {@code target/proxyproof/com.acme.AppTest/fetches-2}, for a second invocation. */
  private Path folder() {
    return buildFolder()
        .resolve("proxyproof")
        .resolve(fileName(type.getName()))
        .resolve((method == null ? "class" : fileName(method)) + invocation);
  }

  /** A name that had to be changed gets a number, so that it stays apart from its neighbours. */
  private static String fileName(String name) {
    String dotted = name.replace('$', '.');
    String safe = dotted.replaceAll("[^\\w.]", "_");
    return safe.equals(dotted) && safe.length() <= MAX_NAME
        ? safe
        : safe.substring(0, Math.min(safe.length(), MAX_NAME))
            + "_"
            + Integer.toHexString(name.hashCode());
  }

  /** Maven's or Gradle's: the one that the test was compiled into, or else the working folder's. */
  private Path buildFolder() {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    Matcher build =
        Pattern.compile("(.*/(target|build))/([^/]+/){1,3}")
            .matcher(source == null ? "" : String.valueOf(source.getLocation()));
    if (build.matches() && build.group(1).startsWith("file:")) {
      return Path.of(URI.create(build.group(1)));
    }
    return Path.of(Files.exists(Path.of("pom.xml")) ? "target" : "build");
  }
}
