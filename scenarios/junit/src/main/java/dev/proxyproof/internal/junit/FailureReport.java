package dev.proxyproof.internal.junit;

import dev.proxyproof.internal.embed.FailedTest;
import dev.proxyproof.internal.embed.Snapshot;
import java.lang.reflect.Method;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Reports a JUnit test as a {@link FailedTest}. */
public final class FailureReport {
  private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");

  private FailureReport() {}

  /** The exception is null where only the verdict failed. */
  public static void give(ExtensionContext context, Snapshot snapshot, @Nullable Throwable thrown) {
    String invocation =
        INVOCATION
            .matcher(context.getUniqueId())
            .results()
            .map(match -> "-" + match.group(1))
            .collect(Collectors.joining());
    String method = context.getTestMethod().map(Method::getName).orElse(null);
    new FailedTest(context.getRequiredTestClass(), method, invocation).report(snapshot, thrown);
  }
}
