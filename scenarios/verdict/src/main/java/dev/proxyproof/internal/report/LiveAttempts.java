package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.RuleMatcher;
import dev.proxyproof.internal.verdict.Verdict;
import dev.proxyproof.journal.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;

/**
 * Prints attempts as they happen: the first of each row, then its 10th, its 100th and so on. A
 * thread of its own prints, so that a stalled terminal never holds up the lab.
 */
public final class LiveAttempts implements Consumer<Entry>, AutoCloseable {
  private static final int MAX_WAITING = 200;
  private static final int MAX_ROWS = 5000;

  private final BlockingQueue<Verdict.Row> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
  private final Map<Verdict.Row, Long> counts = new HashMap<>();
  private final RuleMatcher matcher;
  private final Thread printer;

  LiveAttempts(Terminal terminal, RuleMatcher matcher, Duration after) {
    this.matcher = matcher;
    printer = new LabThread("terminal", () -> print(terminal, after));
    printer.start();
  }

  @Override
  public synchronized void accept(Entry entry) {
    // A tunnel to a simulator shows as the requests inside it. A full queue drops lines.
    if (!(entry instanceof Attempt attempt)
        || (attempt.kind() == Attempt.Kind.TUNNEL && attempt.outcome() == Outcome.SERVED)
        || waiting.remainingCapacity() == 0) {
      return;
    }
    if (counts.size() >= MAX_ROWS) {
      counts.clear();
    }
    // Whether a tunnel will get its reply is not known yet.
    Fetch fetch = Fetch.of(attempt);
    RuleMatcher.Ruling ruling = matcher.judge(attempt);
    FindingCode violation = ruling == null ? null : ruling.violation();
    Verdict.Row row = Verdict.Row.of(fetch, violation, 1);
    long count = counts.merge(row, 1L, Long::sum);
    if (Math.log10((double) count) % 1 == 0) {
      waiting.add(Verdict.Row.of(fetch, violation, count));
    }
  }

  private void print(Terminal terminal, Duration after) {
    try {
      Thread.sleep(after.toMillis());
      while (true) {
        terminal.printLive(waiting.take());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    printer.interrupt();
    try {
      printer.join(1000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
