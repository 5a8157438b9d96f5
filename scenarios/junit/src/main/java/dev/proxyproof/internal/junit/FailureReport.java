package dev.proxyproof.internal.junit;

import dev.proxyproof.internal.embed.FailureText;
import dev.proxyproof.internal.embed.LabFailure;
import dev.proxyproof.internal.embed.Snapshot;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Tells what the lab knows of a test that has failed, for whatever reason. */
public final class FailureReport {
  private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");
  private static final int MAX_NAME = 200;

  private FailureReport() {}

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
  public static void give(ExtensionContext context, Snapshot snapshot, @Nullable Throwable thrown) {
    String where;
    try {
      String title =
          context.getRequiredTestClass().getSimpleName()
              + context.getTestMethod().map(method -> "." + method.getName()).orElse("");
      where = "proxyproof report: " + snapshot.writeReport(folder(context), title).toAbsolutePath();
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
  private static Path folder(ExtensionContext context) {
    Class<?> type = context.getRequiredTestClass();
    String invocation =
        INVOCATION
            .matcher(context.getUniqueId())
            .results()
            .map(match -> "-" + match.group(1))
            .collect(Collectors.joining());
    return buildFolder(type)
        .resolve("proxyproof")
        .resolve(fileName(type.getName()))
        .resolve(
            context.getTestMethod().map(method -> fileName(method.getName())).orElse("class")
                + invocation);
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
  private static Path buildFolder(Class<?> type) {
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
