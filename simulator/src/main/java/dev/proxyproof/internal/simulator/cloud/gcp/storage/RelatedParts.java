package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@code multipart/related} body: a description, and then content that is streamed. */
final class RelatedParts {
  private static final Pattern BOUNDARY =
      Pattern.compile("(?i)boundary=([\"']?)([^\"';]{1,200})\\1");
  private static final Pattern TYPE = Pattern.compile("(?im)^content-type: *(.*)$");

  private final InputStream in;
  private final String delimiter;
  private final byte[] description;
  private final @Nullable String contentType;

  /** Python's clients end their lines with LF alone. */
  private final String lineEnd;

  RelatedParts(String type, InputStream body) throws IOException {
    Matcher boundary = BOUNDARY.matcher(type);
    if (!boundary.find()) {
      throw malformed();
    }
    in = new BufferedInputStream(body);
    String dashed = "--" + boundary.group(2);
    until(dashed);
    lineEnd = until("\n").endsWith("\r") ? "\r\n" : "\n";
    delimiter = lineEnd + dashed;
    until(lineEnd + lineEnd);
    description = until(delimiter).getBytes(ISO_8859_1);
    Matcher header = TYPE.matcher(until(lineEnd + lineEnd));
    contentType = header.find() ? header.group(1) : null;
  }

  byte[] description() {
    return description;
  }

  @Nullable String contentType() {
    return contentType;
  }

  /** Ends at the closing delimiter, and throws when the body ends without one. */
  InputStream content() {
    String closing = delimiter + "--";
    return new InputStream() {
      private boolean ended;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (ended || length == 0) {
          return length == 0 ? 0 : -1;
        }
        // Looking this far ahead shows a delimiter that starts within the bytes asked for.
        int ahead = length + closing.length();
        in.mark(ahead);
        String seen = new String(in.readNBytes(ahead), ISO_8859_1);
        in.reset();
        int end = seen.indexOf(closing);
        if (end < 0 && seen.length() < ahead) {
          throw malformed();
        }
        ended = end == 0;
        return ended ? -1 : in.readNBytes(bytes, offset, end < 0 ? length : end);
      }
    };
  }

  /** Reads past the marker, and gives what came before it. */
  private String until(String marker) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(marker, text.length() - marker.length()) < 0) {
      int next = in.read();
      if (next < 0 || text.length() > StorageRequest.MAX_DOCUMENT) {
        throw malformed();
      }
      text.append((char) next);
    }
    return text.substring(0, text.length() - marker.length());
  }

  private static ServiceError malformed() {
    return StorageRequest.invalid(
        "The body must be multipart/related: up to 64 KiB of JSON, the content, and a closing boundary.");
  }
}
