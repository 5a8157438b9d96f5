package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Hashes a request's body, leaving out its credentials and what git varies by version. */
final class UploadHash {
  /** A larger body is hashed as it is. */
  private static final int MAX_READ = 1 << 20;

  /** The lines that choose what a git server sends. The rest are capabilities. */
  private static final Pattern GIT_LINE =
      Pattern.compile(
          "command=\\S+|(want|want-ref|have|shallow|deepen|deepen-since|deepen-not|filter|ref-prefix) \\S+|done");

  private final String type;
  private final boolean gzipped;
  private final MessageDigest whole = Digests.named("SHA-256");
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private final String length;
  private long size;

  UploadHash(Request request) {
    type = request.header("Content-Type", "").toLowerCase(Locale.ROOT);
    length = request.header("Content-Length", "");
    gzipped = request.header("Content-Encoding", "").endsWith("gzip");
  }

  /** Reads the request's body to its end. */
  static @Nullable String of(Request request) throws IOException {
    UploadHash hash = new UploadHash(request);
    byte[] buffer = new byte[16 << 10];
    for (int count; (count = request.body().read(buffer)) >= 0; ) {
      hash.add(ByteBuffer.wrap(buffer, 0, count));
    }
    return hash.finish();
  }

  void add(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    whole.update(bytes);
    size += bytes.length;
    if (size <= MAX_READ) {
      start.writeBytes(bytes);
    }
  }

  /** Whether all that the request announced has come. */
  boolean isWhole() {
    return length.equals(Long.toString(size));
  }

  /** Null for an empty body. */
  @Nullable String finish() {
    if (size == 0) {
      return null;
    }
    String text = size > MAX_READ ? null : text(start.toByteArray(), gzipped, MAX_READ);
    return text == null
        ? Digests.hex(whole.digest())
        : Digests.sha256Hex(essence(text).getBytes(UTF_8));
  }

  /** A character for each byte. Null if it does not unpack within the limit. */
  static @Nullable String text(byte[] bytes, boolean gzipped, int limit) {
    if (!gzipped) {
      return new String(bytes, ISO_8859_1);
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      byte[] unpacked = in.readNBytes(limit + 1);
      return unpacked.length > limit ? null : new String(unpacked, ISO_8859_1);
    } catch (IOException e) {
      return null;
    }
  }

  private String essence(String body) {
    if (type.startsWith("application/x-git-upload-pack-request")) {
      return gitLines(body);
    }
    // curl labels any body as a form.
    if (type.startsWith("application/x-www-form-urlencoded") && body.matches("(?s)[\\w.%-]++=.*")) {
      return Request.form(body).stream()
          .filter(
              field -> !StoredQuery.isSecret(field.getKey()) && !field.getKey().equals("username"))
          .map(field -> Urls.encode(field.getKey()) + "=" + Urls.encode(field.getValue()))
          .sorted()
          .collect(Collectors.joining("&"));
    }
    return TokenAnswer.withoutSecretFields(body);
  }

  /** Each line has its length before it, in four hexadecimal digits that count themselves. */
  private static String gitLines(String body) {
    Set<String> lines = new TreeSet<>();
    for (int at = 0; at < body.length(); ) {
      String digits = body.substring(at, Math.min(at + 4, body.length()));
      int end =
          digits.matches("\\p{XDigit}{4}") ? at + Math.max(Integer.parseInt(digits, 16), 4) : -1;
      if (end < 0 || end > body.length()) {
        return body;
      }
      Matcher line = GIT_LINE.matcher(body).region(at + 4, end);
      if (line.lookingAt()) {
        lines.add(line.group());
      }
      at = end;
    }
    return String.join("\n", lines);
  }
}
