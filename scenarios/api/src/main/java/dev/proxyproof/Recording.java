package dev.proxyproof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.embed.FailureText;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.journal.EntryWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** What a lab had seen at one moment. It is immutable, and takes the same assertions as its lab. */
public final class Recording implements Observed {
  private final Snapshot snapshot;

  final Runnable onSilence;

  Recording(Snapshot snapshot) {
    this(snapshot, () -> {});
  }

  Recording(Snapshot snapshot, Runnable onSilence) {
    this.onSilence = onSilence;
    this.snapshot = snapshot;
  }

  /**
   * Lists the attempts. An HTTPS fetch through the proxy is two: its CONNECT and its request.
   *
   * @return every request, tunnel and bare connection, in the journal's order
   */
  public List<RecordedAttempt> attempts() {
    return snapshot.attempts().stream().map(RecordedAttempt::new).toList();
  }

  /**
   * Gives the whole journal, with its look-ups and the entries that say how each exchange ended.
   *
   * @return one JSON object a line, as in {@code journal.jsonl}
   */
  public String journal() {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    try (EntryWriter writer = new EntryWriter(lines)) {
      snapshot.entries().forEach(writer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines.toString(UTF_8);
  }

  @Override
  public Recording recording() {
    return this;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  /** Returns a table of the traffic for people to read. Its form may change. */
  @Override
  public String toString() {
    return FailureText.seen(snapshot);
  }
}
