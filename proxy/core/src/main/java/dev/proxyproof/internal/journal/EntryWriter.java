package dev.proxyproof.internal.journal;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.document.Json;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes entries as JSON lines, each with one write to the stream, so a crash loses none. */
public final class EntryWriter implements Consumer<Entry>, Closeable {
  static final int VERSION = 1;

  private final OutputStream stream;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream(512);
  private final JsonGenerator out;
  private long second = Long.MIN_VALUE;
  private String secondText = "";

  public EntryWriter(OutputStream stream) {
    this.stream = stream;
    try {
      out = Json.FACTORY.createGenerator(line).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a new file. A file stream, unlike a channel, survives a writer's interrupt. */
  public static EntryWriter create(Path file) throws IOException {
    return new EntryWriter(new FileOutputStream(file.toFile()));
  }

  @Override
  public synchronized void accept(Entry entry) {
    try {
      line.reset();
      out.writeStartObject();
      out.writeNumberField("v", VERSION);
      out.writeNumberField("seq", entry.seq());
      out.writeStringField("time", time(entry.time()));
      fields(entry);
      out.writeEndObject();
      out.flush();
      line.write('\n');
      line.writeTo(stream);
    } catch (IOException e) {
      throw new UncheckedIOException("the journal could not be written: " + e.getMessage(), e);
    }
  }

  private void fields(Entry entry) throws IOException {
    if (entry instanceof Attempt attempt) {
      attempt(attempt);
    } else if (entry instanceof Entry.Close close) {
      text("kind", "close");
      out.writeNumberField("of", close.of());
      out.writeNumberField("bytesIn", close.bytesIn());
      out.writeNumberField("bytesOut", close.bytesOut());
      out.writeNumberField("durationMs", close.durationMs());
      text("ended", EnumNames.of(close.ended()));
    } else if (entry instanceof Entry.Reply reply) {
      text("kind", "reply");
      out.writeNumberField("of", reply.of());
    } else if (entry instanceof Entry.Dns dns) {
      text("kind", "dns");
      text("host", dns.host());
      text("type", dns.type());
      value("answers", dns.answers());
      value("refused", dns.refused());
      text("clientAddress", dns.clientAddress());
      text("clientName", dns.clientName());
      text("search", dns.search());
      process(dns.process());
    } else if (entry instanceof Entry.Start start) {
      text("kind", "start");
      Coverage coverage = start.coverage();
      text("placement", coverage.placement().name());
      value("capturing", coverage.capturing());
      value("blindSpots", coverage.blindSpots());
      nonEmpty("ownHosts", coverage.ownHosts());
      nonEmpty("passedThrough", coverage.passedThrough());
      value("settings", start.settings());
      text("case", start.caseName());
    } else if (entry instanceof Entry.End end) {
      text("kind", "end");
      value("exit", end.exit());
      value("stop", end.stop());
    } else if (entry instanceof Entry.Event event) {
      text("kind", event.kind());
      for (Map.Entry<String, String> field : new TreeMap<>(event.fields()).entrySet()) {
        text(field.getKey(), field.getValue());
      }
    }
  }

  private void attempt(Attempt attempt) throws IOException {
    text("kind", EnumNames.of(attempt.kind()));
    text("route", EnumNames.of(attempt.route()));
    text("host", attempt.host());
    known("port", attempt.port());
    text("scheme", attempt.scheme());
    text("method", attempt.method());
    text("path", attempt.path());
    known("status", attempt.status());
    text("outcome", EnumNames.of(attempt.outcome()));
    text("reason", attempt.reason());
    text("service", attempt.service());
    text("clientAddress", attempt.clientAddress());
    text("connectionId", attempt.connectionId());
    text("userAgent", attempt.userAgent());
    for (Map.Entry<Detail, String> detail : attempt.details().entrySet()) {
      text(detail.getKey().field(), detail.getValue());
    }
    nonEmpty("stack", attempt.stack());
    process(attempt.process());
  }

  private void process(@Nullable ClientProcess process) throws IOException {
    value("process", process == null ? null : process.json());
  }

  /** RFC 3339 with milliseconds. The part up to the second is formatted once a second. */
  private String time(Instant time) {
    long millis = time.toEpochMilli();
    if (Math.floorDiv(millis, 1000) != second) {
      second = Math.floorDiv(millis, 1000);
      LocalDateTime utc = LocalDateTime.ofEpochSecond(second, 1, ZoneOffset.UTC);
      secondText = utc.toString().substring(0, "2000-01-01T00:00:00.".length());
    }
    return secondText + Integer.toString(1000 + Math.floorMod(millis, 1000)).substring(1) + "Z";
  }

  private void text(String name, @Nullable String value) throws IOException {
    if (value != null) {
      out.writeStringField(name, value);
    }
  }

  private void nonEmpty(String name, List<?> items) throws IOException {
    value(name, items.isEmpty() ? null : items);
  }

  private void known(String name, int value) throws IOException {
    if (value != 0) {
      out.writeNumberField(name, value);
    }
  }

  private void value(String name, @Nullable Object value) throws IOException {
    if (value != null) {
      out.writeFieldName(name);
      Json.write(out, value);
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
