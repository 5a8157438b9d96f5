package dev.proxyproof.internal.serve;

import dev.proxyproof.internal.journal.Entry;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Says how far the reports have got, once they take long enough for a person to wonder. */
final class ReportProgress implements Consumer<Entry> {
  private static final long INTERVAL = Duration.ofSeconds(2).toNanos();

  private final long entries;
  private final LongSupplier nanoTime;
  private final Consumer<String> lines;
  private long lastLine;

  ReportProgress(long entries, LongSupplier nanoTime, Consumer<String> lines) {
    this.entries = entries;
    this.nanoTime = nanoTime;
    this.lines = lines;
    lastLine = nanoTime.getAsLong();
  }

  @Override
  public void accept(Entry entry) {
    long now = nanoTime.getAsLong();
    if (now - lastLine >= INTERVAL) {
      lastLine = now;
      lines.accept("proxyproof: writing the reports, at entry " + entry.seq() + " of " + entries);
    }
  }
}
