package dev.proxyproof.internal.serve;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.journal.store.StoredJournal;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Scope;
import java.util.Objects;
import java.util.function.Consumer;

/** One journal of a standalone lab, with an evaluator that keeps up with it. */
final class JudgedJournal implements Journal.BufferingSink {
  private final StoredJournal stored;
  private final Journal journal;
  private final Consumer<RuntimeException> onLoss;
  private Scenario judged;
  private Evaluator running;

  /**
   * Reads what earlier runs stored, which also finds any damage in it. It writes nothing.
   *
   * @param onLoss told of each entry that was not recorded
   */
  JudgedJournal(StoredJournal stored, Scenario scenario, Consumer<RuntimeException> onLoss) {
    this.stored = stored;
    this.onLoss = onLoss;
    journal = new Journal(stored.lastSeq());
    judged = scenario;
    running = new Evaluator(scenario).trusting(journal);
    stored.replay(0, stored.lastSeq(), running);
    journal.subscribe(this);
  }

  @Override
  public synchronized void accept(Entry entry) {
    reportingLoss(
        () -> {
          stored.accept(entry);
          running.accept(entry);
        });
  }

  @Override
  public synchronized void buffer(Entry entry) {
    reportingLoss(
        () -> {
          stored.buffer(entry);
          running.accept(entry);
        });
  }

  @Override
  public void flush() {
    reportingLoss(stored::flush);
  }

  private void reportingLoss(Runnable write) {
    try {
      write.run();
    } catch (RuntimeException e) {
      onLoss.accept(e);
      throw e;
    }
  }

  /** Gives a sink all entries, past and future. Call it before the lab writes to this journal. */
  void copyTo(Consumer<Entry> sink) {
    stored.replay(0, stored.lastSeq(), sink);
    journal.subscribe(sink);
  }

  Journal journal() {
    return journal;
  }

  StoredJournal stored() {
    return stored;
  }

  /**
   * An evaluator that has seen all entries. The usual question needs no reading.
   *
   * @param usual whether this is the lab's own scenario, which will be asked for again
   */
  Evaluator evaluator(Scenario scenario, Scope scope, boolean usual) {
    boolean whole = scope.equals(Scope.ALL);
    synchronized (this) {
      if (whole && judgesAlike(scenario, judged)) {
        return running;
      }
    }
    Evaluator evaluator = new Evaluator(scenario, scope).trusting(journal);
    long read = stored.lastSeq();
    stored.replay(0, read, evaluator);
    if (whole && usual) {
      // Traffic waits only for the entries that came during the reading.
      synchronized (this) {
        stored.replay(read, stored.lastSeq(), evaluator);
        judged = scenario;
        running = evaluator;
      }
    }
    return evaluator;
  }

  private static boolean judgesAlike(Scenario one, Scenario other) {
    return one.demandsTheSameAs(other)
        && one.allowBlindSpots() == other.allowBlindSpots()
        && one.run().equals(other.run())
        && one.proxy().equals(other.proxy())
        && one.network().equals(other.network())
        && Objects.equals(one.kubernetes(), other.kubernetes());
  }
}
