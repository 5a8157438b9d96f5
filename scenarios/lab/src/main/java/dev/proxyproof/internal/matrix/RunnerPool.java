package dev.proxyproof.internal.matrix;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.report.NetworkResult;
import dev.proxyproof.internal.run.ScenarioRunner;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs networks side by side, each in a sandbox that no other is using. */
public final class RunnerPool implements AutoCloseable {
  private final ExecutorService threads;
  private final Supplier<ScenarioRunner> another;
  private final Queue<ScenarioRunner> idle = new ConcurrentLinkedQueue<>();
  private final Queue<ScenarioRunner> made = new ConcurrentLinkedQueue<>();

  /** The first runner stays the caller's to close. */
  public RunnerPool(ScenarioRunner first, Supplier<ScenarioRunner> another, int jobs) {
    this.another = another;
    idle.add(first);
    threads = Executors.newFixedThreadPool(jobs, task -> new LabThread("matrix", task));
  }

  /** Queues the work, and gives a way to wait for its result or its failure. */
  Supplier<NetworkResult> submit(Function<ScenarioRunner, NetworkResult> work) {
    CompletableFuture<NetworkResult> result =
        CompletableFuture.supplyAsync(() -> withRunner(work), threads);
    return () -> {
      try {
        return result.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    };
  }

  private NetworkResult withRunner(Function<ScenarioRunner, NetworkResult> work) {
    ScenarioRunner runner = idle.poll();
    if (runner == null) {
      runner = another.get();
      made.add(runner);
    }
    try {
      return work.apply(runner);
    } finally {
      idle.add(runner);
    }
  }

  /** Ends what still runs. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    made.forEach(ScenarioRunner::close);
  }
}
