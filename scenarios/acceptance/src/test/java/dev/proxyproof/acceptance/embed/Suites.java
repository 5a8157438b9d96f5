package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;

/** Runs classes as a user's tests; several run in parallel. */
final class Suites {
  private Suites() {}

  /** The failure of each test or class that has one, by its name. */
  static Map<String, String> failures(int tests, Class<?>... classes) {
    var results =
        EngineTestKit.engine("junit-jupiter")
            .configurationParameter(
                "junit.jupiter.execution.parallel.enabled", Boolean.toString(classes.length > 1))
            .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
            .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
            .configurationParameter(
                "junit.jupiter.execution.parallel.config.fixed.parallelism", "4")
            .selectors(
                Stream.of(classes)
                    .map(DiscoverySelectors::selectClass)
                    .toArray(DiscoverySelector[]::new))
            .execute();
    Map<String, String> failures = new TreeMap<>();
    for (Event event : results.allEvents().failed().list()) {
      Throwable thrown =
          event.getRequiredPayload(TestExecutionResult.class).getThrowable().orElseThrow();
      failures.put(
          event.getTestDescriptor().getDisplayName().replaceAll("\\(.*|.*\\$", ""),
          Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed()))
              .map(Throwable::getMessage)
              .collect(Collectors.joining("\nand also ")));
    }
    assertThat(results.testEvents().started().count())
        .as("tests run, with %s", failures)
        .isEqualTo(tests);
    return failures;
  }
}
