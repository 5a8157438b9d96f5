package dev.proxyproof.internal.journal.export;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An HTTP Archive 1.2 of the requests and tunnels on both routes. */
public final class Har extends Transactions {
  private final JsonGenerator out;

  /** Closing the archive ends its JSON and closes the stream. */
  public Har(OutputStream stream) throws IOException {
    out = Json.FACTORY.createGenerator(stream);
    out.writeStartObject();
    out.writeObjectFieldStart("log");
    out.writeStringField("version", "1.2");
    out.writeFieldName("creator");
    String version =
        Objects.requireNonNullElse(Har.class.getPackage().getImplementationVersion(), "unreleased");
    Json.write(out, Json.object("name", "proxyproof", "version", version));
    out.writeArrayFieldStart("entries");
  }

  @Override
  void write(Attempt attempt, Entry.@Nullable Close close) throws IOException {
    String url = url(attempt);
    if (url == null) {
      return;
    }
    long total = close == null ? 0 : close.durationMs();
    Instant started = close == null ? attempt.time() : close.time().minusMillis(total);
    long wait = Math.max(0, Math.min(total, Duration.between(started, attempt.time()).toMillis()));
    out.writeStartObject();
    out.writeStringField("startedDateTime", started.toString());
    out.writeNumberField("time", total);
    request(attempt, url, close == null ? -1 : close.bytesIn());
    response(attempt, close == null ? 0 : close.bytesOut());
    out.writeObjectFieldStart("cache");
    out.writeEndObject();
    out.writeObjectFieldStart("timings");
    out.writeNumberField("send", 0);
    out.writeNumberField("wait", wait);
    out.writeNumberField("receive", total - wait);
    out.writeEndObject();
    optional("connection", attempt.connectionId());
    optional("comment", attempt.reason());
    out.writeNumberField("_seq", attempt.seq());
    out.writeStringField("_route", EnumNames.of(attempt.route()));
    out.writeStringField("_outcome", EnumNames.of(attempt.outcome()));
    optional("_ended", close == null ? null : EnumNames.of(close.ended()));
    out.writeEndObject();
  }

  private void request(Attempt attempt, String url, long size) throws IOException {
    out.writeObjectFieldStart("request");
    message(attempt, size, "User-Agent", attempt.userAgent());
    out.writeStringField("method", Objects.requireNonNullElse(attempt.method(), "CONNECT"));
    out.writeStringField("url", attempt.path() == null ? "tcp://" + url : url);
    out.writeArrayFieldStart("queryString");
    out.writeEndArray();
    out.writeEndObject();
  }

  private void response(Attempt attempt, long size) throws IOException {
    String type = attempt.detail(Detail.CONTENT_TYPE);
    out.writeObjectFieldStart("response");
    message(attempt, size, "Content-Type", type);
    out.writeNumberField("status", attempt.status());
    out.writeStringField(
        "statusText",
        attempt.status() < 100 ? "" : HttpResponseStatus.valueOf(attempt.status()).reasonPhrase());
    out.writeObjectFieldStart("content");
    out.writeNumberField("size", size);
    out.writeStringField("mimeType", Objects.requireNonNullElse(type, ""));
    out.writeEndObject();
    out.writeStringField(
        "redirectURL", Objects.requireNonNullElse(attempt.detail(Detail.LOCATION), ""));
    out.writeEndObject();
  }

  private void message(Attempt attempt, long size, String header, @Nullable String value)
      throws IOException {
    out.writeStringField(
        "httpVersion", Objects.requireNonNullElse(attempt.detail(Detail.HTTP_VERSION), ""));
    out.writeArrayFieldStart("cookies");
    out.writeEndArray();
    out.writeArrayFieldStart("headers");
    if (value != null) {
      out.writeStartObject();
      out.writeStringField("name", header);
      out.writeStringField("value", value);
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writeNumberField("headersSize", -1);
    out.writeNumberField("bodySize", size);
  }

  private void optional(String name, @Nullable String value) throws IOException {
    if (value != null) {
      out.writeStringField(name, value);
    }
  }

  @Override
  void finish() throws IOException {
    out.writeEndArray();
    out.writeEndObject();
    out.writeEndObject();
    out.close();
  }
}
