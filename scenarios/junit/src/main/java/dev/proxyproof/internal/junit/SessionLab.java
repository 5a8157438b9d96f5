package dev.proxyproof.internal.junit;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.embed.CaptureScope;
import dev.proxyproof.internal.embed.ScenarioLayers;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Captures from before a session's first test until after its last, if its settings say so. */
public final class SessionLab {
  private static final String ENABLED = "proxyproof.session.enabled";
  private static final String SCENARIO = "proxyproof.session.scenario";

  private static volatile @Nullable String failure;

  private @Nullable CaptureScope scope;
  private boolean failed;

  SessionLab() {}

  /** JUnit only logs what a listener throws, so the annotated tests must throw it again. */
  public static void requireNoFailure() {
    String cause = failure;
    if (cause != null) {
      throw new IllegalStateException("the session's lab did not start: " + cause);
    }
  }

  void start(Function<String, Optional<String>> settings) {
    String enabled = settings.apply(ENABLED).orElse("false").strip();
    if (enabled.equalsIgnoreCase("false") || scope != null) {
      return;
    }
    try {
      if (!enabled.equalsIgnoreCase("true")) {
        throw new BadInput(ENABLED + " is true or false; a file goes under " + SCENARIO);
      }
      String file = settings.apply(SCENARIO).orElse("").strip();
      scope =
          CaptureScope.openSuite(
              file.isEmpty()
                  ? ScenarioLayers.EMPTY
                  : ScenarioLayers.EMPTY.withFile(ScenarioResources.atRoot(file, SCENARIO)));
    } catch (RuntimeException e) {
      failed = true;
      failure = String.valueOf(e.getMessage());
      throw e;
    }
  }

  void stop() {
    if (failed) {
      failure = null;
    }
    if (scope != null) {
      scope.close();
      scope = null;
    }
  }
}
