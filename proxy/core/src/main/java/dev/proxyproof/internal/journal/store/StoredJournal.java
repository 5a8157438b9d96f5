package dev.proxyproof.internal.journal.store;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.journal.Journal;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A journal in a folder of parts. Every start of a lab begins a part of its own, so no file is ever
 * rewritten, or appended to after a torn line.
 */
public final class StoredJournal implements Journal.BufferingSink, Closeable {
  private static final long PART_BYTES = 16 << 20;
  private static final int BUFFER_BYTES = 64 << 10;

  private final Path folder;
  private final boolean lasting;
  private final long partBytes;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final EntryWriter formatter = new EntryWriter(line);
  private int partNumber;
  private long lastSeq;
  private @Nullable Open part;
  private long partSize;
  private @Nullable Open copy;
  private @Nullable CannotRun failure;

  private record Open(Path path, FileOutputStream file, OutputStream out) implements Closeable {
    /** Drops what is still buffered. */
    @Override
    public void close() throws IOException {
      file.close();
    }

    static Open at(Path path) throws IOException {
      FileOutputStream file = new FileOutputStream(path.toFile());
      return new Open(path, file, new BufferedOutputStream(file, BUFFER_BYTES));
    }
  }

  /**
   * Opens a journal, and writes nothing yet.
   *
   * @param lasting whether it must outlive a kill. If not, an entry may wait in a buffer while the
   *     copy has it, or no answer depends on it
   */
  public StoredJournal(Path folder, boolean lasting) throws IOException {
    this(folder, lasting, PART_BYTES);
  }

  StoredJournal(Path folder, boolean lasting, long partBytes) throws IOException {
    this.folder = folder;
    this.lasting = lasting;
    this.partBytes = partBytes;
    List<JournalPart> parts = JournalPart.in(folder);
    JournalPart last = parts.isEmpty() ? null : parts.get(parts.size() - 1);
    partNumber = last == null ? 0 : last.number();
    lastSeq = read(folder, last == null ? 0 : last.firstSeq() - 1, entry -> {});
  }

  /** Reads a state folder's current journal, or one of the folders under its {@code journal}. */
  public static void read(Path folder, Consumer<Entry> sink) {
    try {
      Path journal = JournalPart.in(folder).isEmpty() ? StateFormat.currentJournal(folder) : folder;
      read(journal, 0, sink);
    } catch (CannotRun e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new BadInput(folder + ": cannot be read (" + e + "); check its permissions");
    }
  }

  private static long read(Path folder, long after, Consumer<Entry> sink) throws IOException {
    long started = StartMarkers.latest(folder);
    try (JournalCursor cursor = new JournalCursor(folder, after)) {
      for (Entry entry; (entry = cursor.next()) != null; ) {
        sink.accept(entry);
      }
      if (cursor.position() < started) {
        throw StateFormat.damaged(folder, "the run that began with entry " + started + " is gone");
      }
      return cursor.position();
    }
  }

  /** Counts a state folder's journals from 1. A reset begins the next. */
  public String name() {
    return String.valueOf(folder.getFileName());
  }

  /** The newest entry's number. All up to it can be read once this returns. */
  public synchronized long lastSeq() {
    flush(copy);
    flush(part);
    return lastSeq;
  }

  /** A reader of the entries after this number. */
  public JournalCursor after(long seq) {
    return new JournalCursor(folder, seq);
  }

  /** Gives the sink the entries after one number and up to another, which must be written. */
  public void replay(long after, long through, Consumer<Entry> sink) {
    try (JournalCursor cursor = after(after)) {
      while (cursor.position() < through) {
        sink.accept(cursor.require());
      }
    } catch (IOException e) {
      throw new CannotRun(folder + " cannot be read (" + e + "); check its permissions", e);
    }
  }

  /** Keeps all entries, past and future, in this one file too. */
  public synchronized void copyTo(Path file) {
    try {
      copy = Open.at(file);
      replay(0, lastSeq(), new EntryWriter(copy.out()));
      copy.out().flush();
    } catch (IOException | UncheckedIOException e) {
      failure = CannotRun.unwritable(file, e);
      throw failure;
    }
  }

  @Override
  public synchronized void accept(Entry entry) {
    buffer(entry);
    // No answer depends on a closing entry.
    if (lasting || copy != null || !(entry instanceof Entry.Close)) {
      flush();
    }
  }

  /** Once an entry is lost no later one is written, so that the journal stays without its end. */
  @Override
  public synchronized void buffer(Entry entry) {
    if (failure != null) {
      throw failure;
    }
    Path place = folder;
    try {
      line.reset();
      formatter.accept(entry);
      store(entry);
      if (copy != null) {
        place = copy.path();
        line.writeTo(copy.out());
      }
    } catch (IOException e) {
      failure = CannotRun.unwritable(place, e);
      throw failure;
    }
  }

  /** An answer may follow, so some file must have every entry by then. */
  @Override
  public synchronized void flush() {
    if (lasting || copy == null) {
      flush(part);
    }
    flush(copy);
  }

  private void flush(@Nullable Open file) {
    if (file != null && failure == null) {
      try {
        file.out().flush();
      } catch (IOException e) {
        failure = CannotRun.unwritable(file.equals(copy) ? file.path() : folder, e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void store(Entry entry) throws IOException {
    if (part == null || partSize >= partBytes) {
      if (part != null) {
        part.out().close();
      }
      part = Open.at(Files.createFile(JournalPart.of(folder, ++partNumber, entry.seq()).file()));
      partSize = 0;
    }
    line.writeTo(part.out());
    partSize += line.size();
    lastSeq = entry.seq();
    if (lasting && entry instanceof Entry.Start) {
      part.out().flush();
      part.file().getFD().sync();
      StartMarkers.mark(folder, entry.seq());
    }
  }

  /** A second call does nothing. */
  @Override
  public synchronized void close() {
    Open last = part;
    Open copied = copy;
    part = null;
    copy = null;
    try (last;
        copied) {
      if (last != null && failure == null) {
        last.out().flush();
        if (copied != null) {
          copied.out().flush();
        }
        if (lasting) {
          last.file().getFD().sync();
        }
      }
    } catch (IOException e) {
      throw CannotRun.unwritable(folder, e);
    }
  }
}
