package dev.proxyproof.internal.journal;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Numbers entries and hands them to its sinks, in order, before {@link #append} returns. It keeps
 * none itself.
 */
public final class Journal {
  /** Makes an entry once its number and time are known. */
  @FunctionalInterface
  public interface Stamper<E extends Entry> {
    E stamp(long seq, Instant time);
  }

  /** A sink that can hold entries back, so that one write serves many. */
  public interface BufferingSink extends Consumer<Entry> {
    /** Takes an entry, and stores it by the next {@link #flush} or {@link #accept}. */
    void buffer(Entry entry);

    void flush();
  }

  private final List<Consumer<Entry>> sinks = new CopyOnWriteArrayList<>();
  private long last;
  private boolean unflushed;
  private Function<String, @Nullable String> clientNames = address -> null;

  private @Nullable Journal successor;
  private volatile @Nullable RuntimeException failure;

  public Journal() {
    this(0);
  }

  /** Continues a journal whose last entry had this number. */
  public Journal(long last) {
    this.last = last;
  }

  /** Adds a sink. It is called under the journal's lock, mostly on an event loop: keep it quick. */
  public void subscribe(Consumer<Entry> sink) {
    sinks.add(sink);
  }

  /** Names the sender of each entry from now on, by its address. It is called under the lock. */
  public synchronized void nameClients(Function<String, @Nullable String> names) {
    clientNames = names;
  }

  public void unsubscribe(Consumer<Entry> sink) {
    sinks.remove(sink);
  }

  public <E extends Entry> E append(Stamper<E> stamper) {
    return add(stamper, false);
  }

  /** Appends an entry that may stay in a buffer. No answer may go out before {@link #flush}. */
  public <E extends Entry> E appendBuffered(Stamper<E> stamper) {
    return add(stamper, true);
  }

  private synchronized <E extends Entry> E add(Stamper<E> stamper, boolean buffered) {
    if (successor != null) {
      return successor.add(stamper, buffered);
    }
    // Numbers give the order. Times are the clock's own, so that a step back shows.
    E entry =
        ClientId.named(
            stamper.stamp(++last, Instant.ofEpochMilli(System.currentTimeMillis())), clientNames);
    for (Consumer<Entry> sink : sinks) {
      try {
        if (buffered && sink instanceof BufferingSink buffering) {
          unflushed = true;
          buffering.buffer(entry);
        } else {
          sink.accept(entry);
        }
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    return entry;
  }

  /** Stores what is buffered. {@link #failure} then says whether that worked. */
  public synchronized void flush() {
    if (successor != null) {
      successor.flush();
    } else if (unflushed) {
      unflushed = false;
      for (Consumer<Entry> sink : sinks) {
        try {
          if (sink instanceof BufferingSink buffering) {
            buffering.flush();
          }
        } catch (RuntimeException e) {
          failure = failure == null ? e : failure;
        }
      }
    }
  }

  /** Writes the last entry. A thread that still holds this journal then writes to the next one. */
  public synchronized void handOver(Stamper<Entry.End> end, Journal next) {
    append(end);
    successor = next;
  }

  public void event(String kind, Map<String, String> fields) {
    append((seq, time) -> new Entry.Event(seq, time, kind, fields));
  }

  /** An event that becomes the finding of the same name. */
  public void problem(String kind, String reason, String remedy) {
    event(kind, Map.of("reason", reason, "remedy", remedy));
  }

  public synchronized long lastSeq() {
    return last;
  }

  /**
   * Why a sink first missed an entry, as on a full disk. From then on nothing may be answered, and
   * a verdict must fail.
   */
  public @Nullable RuntimeException failure() {
    return failure;
  }
}
