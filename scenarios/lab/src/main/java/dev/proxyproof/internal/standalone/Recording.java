package dev.proxyproof.internal.standalone;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.CannotRun;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.state.Disk;
import dev.proxyproof.internal.state.StoredJournal;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Scope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One journal of a standalone lab: where it is stored, its copy under --out, and its verdicts. */
final class Recording implements AutoCloseable {
  private final StoredJournal stored;
  private final Journal journal;
  private final Scenario first;
  private final Evaluator running;
  private @Nullable EntryWriter copy;
  private @Nullable Path copyFile;

  /** Reads what earlier runs stored, which also finds any damage in it. It writes nothing. */
  Recording(StoredJournal stored, Scenario scenario) {
    this.stored = stored;
    first = scenario;
    journal = new Journal(stored.lastSeq());
    running = new Evaluator(scenario).trusting(journal);
    replay(running);
    journal.subscribe(stored);
    journal.subscribe(running);
  }

  Journal journal() {
    return journal;
  }

  StoredJournal stored() {
    return stored;
  }

  /** Keeps the whole journal in one file too. Call it before the first new entry. */
  void copyTo(Path file) {
    try {
      copyFile = file;
      copy = EntryWriter.create(file);
      replay(copy);
    } catch (IOException | UncheckedIOException e) {
      throw Disk.unwritable(file, e);
    }
    EntryWriter writer = copy;
    journal.subscribe(
        entry -> {
          try {
            // After a loss the copy must stay without its end, as the journal does.
            if (journal.failure() == null) {
              writer.accept(entry);
            }
          } catch (UncheckedIOException e) {
            throw Disk.unwritable(file, e);
          }
        });
  }

  /** Moves the copy out of the next journal's way, as {@code journal-1.jsonl} and so on. */
  void retire() {
    close();
    if (copyFile != null) {
      Path kept = copyFile.resolveSibling("journal-" + stored.name() + ".jsonl");
      try {
        Files.move(copyFile, kept, StandardCopyOption.REPLACE_EXISTING);
      } catch (IOException e) {
        throw Disk.unwritable(kept, e);
      }
    }
  }

  private void replay(Consumer<Entry> sink) {
    stored.replay(0, stored.lastSeq(), sink);
  }

  /** An evaluator that has seen all entries. The usual question needs no reading. */
  Evaluator evaluator(Scenario scenario, Scope scope) {
    if (scope.equals(Scope.ALL) && judgesAlike(scenario, first)) {
      return running;
    }
    Evaluator evaluator = new Evaluator(scenario, scope).trusting(journal);
    replay(evaluator);
    return evaluator;
  }

  private static boolean judgesAlike(Scenario one, Scenario other) {
    return one.expect().equals(other.expect())
        && one.allowBlindSpots() == other.allowBlindSpots()
        && one.reproduces().equals(other.reproduces())
        && one.run().equals(other.run())
        && one.proxy().equals(other.proxy())
        && one.network().equals(other.network())
        && Objects.equals(one.kubernetes(), other.kubernetes());
  }

  @Override
  public void close() {
    try {
      if (copy != null) {
        copy.close();
      }
    } catch (IOException e) {
      throw new CannotRun("the journal under --out cannot be written; free some space there", e);
    }
  }
}
