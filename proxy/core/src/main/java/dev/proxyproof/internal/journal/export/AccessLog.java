package dev.proxyproof.internal.journal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.journal.Route;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Squid's native access log, with just what Squid would have seen: no direct attempt, and no
 * request inside a tunnel unless it was intercepted.
 */
public final class AccessLog extends Transactions {
  private final Writer out;

  /** Closing the log closes the stream. */
  public AccessLog(OutputStream stream) {
    out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
  }

  @Override
  void write(Attempt attempt, Entry.@Nullable Close close) throws IOException {
    if (attempt.route() == Route.DIRECT || attempt.detail(Detail.TUNNELLED) != null) {
      return;
    }
    long millis = (close == null ? attempt : close).time().toEpochMilli();
    String elapsed = Long.toString(close == null ? 0 : close.durationMs());
    String type = attempt.detail(Detail.CONTENT_TYPE);
    out.write(
        String.join(
            " ",
            millis / 1000 + "." + padded(millis % 1000),
            " ".repeat(Math.max(0, 6 - elapsed.length())) + elapsed,
            field(attempt.clientAddress()),
            tag(attempt) + suffix(close) + "/" + padded(attempt.status()),
            Long.toString(close == null ? 0 : close.bytesOut()),
            field(attempt.method()),
            field(Objects.requireNonNullElse(url(attempt), "error:invalid-request")),
            field(attempt.detail(Detail.USER)),
            attempt.isAnswered()
                ? "HIER_DIRECT/"
                    + field(
                        Objects.requireNonNullElse(attempt.detail(Detail.ADDRESS), attempt.host()))
                : "HIER_NONE/-",
            field(type == null ? null : type.split(";", 2)[0].strip())));
    out.write('\n');
  }

  private static String tag(Attempt attempt) {
    return switch (attempt.outcome()) {
      case DENIED, AUTH_REQUIRED -> "TCP_DENIED";
      case MALFORMED, TLS_FAILED, BLOCKED -> "NONE_NONE";
      case SERVED, FORWARDED, UNREACHABLE, FAULT, ABORTED ->
          switch (attempt.kind()) {
            case REQUEST -> "TCP_MISS";
            case TUNNEL -> attempt.status() == 200 ? "TCP_TUNNEL" : "NONE_NONE";
            case CONNECTION -> "NONE_NONE";
          };
    };
  }

  private static String suffix(Entry.@Nullable Close close) {
    return close == null
        ? ""
        : switch (close.ended()) {
          case COMPLETE, STOPPED -> "";
          case ABORTED, TRUNCATED -> "_ABORTED";
          case IDLE -> "_TIMEDOUT";
        };
  }

  private static String padded(long number) {
    return Long.toString(1000 + number % 1000).substring(1);
  }

  /** A client's text, escaped so that it stays one field of one line. */
  private static String field(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return "-";
    }
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      if (c > ' ' && c < 127) {
        safe.append((char) c);
      } else {
        safe.append(Urls.encode(Character.toString(c)));
      }
    }
    return safe.toString();
  }

  @Override
  void finish() throws IOException {
    out.close();
  }
}
