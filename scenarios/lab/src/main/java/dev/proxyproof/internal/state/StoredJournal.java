package dev.proxyproof.internal.state;

import dev.proxyproof.internal.config.BadInput;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.lab.CannotRun;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A journal in a folder of parts. Every start of a lab begins a part of its own, so no file is ever
 * rewritten, or appended to after a torn line.
 */
public final class StoredJournal implements Consumer<Entry>, Closeable {
  private static final long PART_BYTES = 16 << 20;

  /** How many entries are written between two looks at a part's size. */
  private static final int SIZE_CHECK_EVERY = 64;

  private final Path folder;
  private final long partBytes;
  private int partNumber;
  private long lastSeq;
  private @Nullable Part part;
  private @Nullable EntryWriter writer;
  private @Nullable CannotRun failure;

  StoredJournal(Path folder) throws IOException {
    this(folder, PART_BYTES);
  }

  StoredJournal(Path folder, long partBytes) throws IOException {
    this.folder = folder;
    this.partBytes = partBytes;
    List<Part> parts = Part.in(folder);
    if (!parts.isEmpty()) {
      Part last = parts.get(parts.size() - 1);
      partNumber = last.number();
      lastSeq = Math.max(last.firstSeq() - 1, read(folder, last.firstSeq() - 1, entry -> {}));
    }
  }

  /** Reads a state folder's current journal, or one of the folders under its {@code journal}. */
  public static void read(Path folder, Consumer<Entry> sink) {
    try {
      Path journal = Part.in(folder).isEmpty() ? StateFolder.currentJournal(folder) : folder;
      read(journal, 0, sink);
    } catch (CannotRun e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new BadInput(folder + ": cannot be read (" + e + "); check its permissions");
    }
  }

  private static long read(Path folder, long after, Consumer<Entry> sink) throws IOException {
    try (Cursor cursor = new Cursor(folder, after)) {
      for (Entry entry; (entry = cursor.next()) != null; ) {
        sink.accept(entry);
      }
      return cursor.position();
    }
  }

  /** Counts a state folder's journals from 1. A reset begins the next. */
  public String name() {
    return String.valueOf(folder.getFileName());
  }

  public synchronized long lastSeq() {
    return lastSeq;
  }

  /** A reader of the entries after this number. */
  public Cursor after(long seq) {
    return new Cursor(folder, seq);
  }

  /** Gives the sink the entries after one number and up to another, which must be written. */
  public void replay(long after, long through, Consumer<Entry> sink) {
    try (Cursor cursor = after(after)) {
      while (cursor.position() < through) {
        sink.accept(cursor.require());
      }
    } catch (IOException e) {
      throw new CannotRun(folder + " cannot be read (" + e + "); check its permissions", e);
    }
  }

  /** Once an entry is lost no later one is written, so that the journal stays without its end. */
  @Override
  public synchronized void accept(Entry entry) {
    if (failure == null) {
      try {
        writerFor(entry).accept(entry);
        lastSeq = entry.seq();
        return;
      } catch (IOException | UncheckedIOException e) {
        failure = Disk.unwritable(folder, e);
      }
    }
    throw Objects.requireNonNull(failure);
  }

  private EntryWriter writerFor(Entry entry) throws IOException {
    if (writer == null || (entry.seq() % SIZE_CHECK_EVERY == 0 && isFull())) {
      close();
      part = Part.of(folder, ++partNumber, entry.seq());
      writer = EntryWriter.create(Files.createFile(part.file()));
    }
    return writer;
  }

  /** Also fails when the part was deleted under the lab. */
  private boolean isFull() throws IOException {
    return part != null && Files.size(part.file()) >= partBytes;
  }

  @Override
  public synchronized void close() throws IOException {
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }
}
