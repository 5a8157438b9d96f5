package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --timeout}, for the commands that run a scenario's workload. */
final class TimeoutOption {
  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "In place of run.timeout, for each run.")
  private @Nullable Duration timeout;

  Definition applyTo(Definition definition) {
    return timeout == null
        ? definition
        : definition.with(
            Node.of(Map.of("run", Map.of("timeout", timeout)), SourceLocation.named("--timeout")));
  }
}
