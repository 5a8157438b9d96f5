package dev.proxyproof.internal.report;

import dev.proxyproof.internal.journal.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Hands entries to a sink on another thread, in order, while the caller reads the next ones. */
final class SecondThread implements Consumer<Entry>, AutoCloseable {
  private static final int BATCH = 4096;

  private final Consumer<Entry> sink;
  private List<Entry> batch = new ArrayList<>();
  private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);

  SecondThread(Consumer<Entry> sink) {
    this.sink = sink;
  }

  @Override
  public void accept(Entry entry) {
    batch.add(entry);
    if (batch.size() == BATCH) {
      await();
      List<Entry> full = batch;
      batch = new ArrayList<>();
      writing = CompletableFuture.runAsync(() -> full.forEach(sink));
    }
  }

  /** Throws what the sink threw. The last entries, and all of a short journal, need no thread. */
  @Override
  public void close() {
    await();
    batch.forEach(sink);
  }

  private void await() {
    try {
      writing.join();
    } catch (CompletionException e) {
      // A second report of it, from close(), would hide the first.
      writing = CompletableFuture.completedFuture(null);
      batch.clear();
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
