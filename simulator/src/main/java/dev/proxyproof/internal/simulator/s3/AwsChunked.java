package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.simulator.iam.SignatureChain;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an {@code aws-chunked} body and checks its signatures. Netty's chunk decoder would drop
 * the extensions that hold them.
 */
final class AwsChunked extends InputStream {
  private static final Pattern HEAD =
      Pattern.compile("(\\p{XDigit}{1,12})(?:;chunk-signature=(\\w+))?");
  private static final String TRAILER_SIGNATURE = "x-amz-trailer-signature";
  private static final int MAX_LINE = 1024;
  private static final int MAX_TRAILER_LINES = 16;

  private final InputStream in;
  private final @Nullable SignatureChain signer;
  private final MessageDigest sha256 = Digests.named("SHA-256");
  private final Map<String, String> trailers = new TreeMap<>();
  private String signature = "";
  private long left;
  private boolean ended;

  /** Without a signer, chunks are taken unsigned. */
  AwsChunked(InputStream in, @Nullable SignatureChain signer) {
    this.in = new BufferedInputStream(in);
    this.signer = signer;
  }

  /** Known once the stream has ended. */
  @Nullable String trailer(String name) {
    return trailers.get(name);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (left == 0 && !ended) {
      beginChunk();
    }
    if (ended) {
      return -1;
    }
    int count = in.read(buffer, offset, (int) Math.min(length, left));
    if (count < 0) {
      throw Payload.incomplete();
    }
    if (signer != null) {
      sha256.update(buffer, offset, count);
    }
    left -= count;
    if (left == 0) {
      checkChunk();
      if (!"".equals(line())) {
        throw Payload.incomplete();
      }
    }
    return count;
  }

  private void beginChunk() throws IOException {
    Matcher head = HEAD.matcher(Objects.requireNonNullElse(line(), ""));
    if (!head.matches()) {
      throw Payload.incomplete();
    }
    left = Long.parseLong(head.group(1), 16);
    signature = Objects.requireNonNullElse(head.group(2), "");
    if (left == 0) {
      checkChunk();
      readTrailers();
      ended = true;
    }
  }

  private void checkChunk() {
    if (signer != null) {
      signer.checkChunk(sha256.digest(), signature);
    }
  }

  private void readTrailers() throws IOException {
    int count = 0;
    for (String line = line(); line != null; line = line()) {
      String[] field = line.split(":", 2);
      if (++count > MAX_TRAILER_LINES || (field.length < 2 && !line.isEmpty())) {
        throw badTrailer();
      }
      if (!line.isEmpty()) {
        trailers.put(field[0].toLowerCase(Locale.ROOT), field[1].strip());
      }
    }
    String stated = Objects.requireNonNullElse(trailers.remove(TRAILER_SIGNATURE), "");
    if (signer != null && !trailers.isEmpty()) {
      StringBuilder lines = new StringBuilder();
      trailers.forEach((name, value) -> lines.append(name).append(':').append(value).append('\n'));
      signer.checkTrailer(lines.toString(), stated);
    }
  }

  static ServiceError badTrailer() {
    return new ServiceError(
        400, "MalformedTrailerError", "The trailer is not as x-amz-trailer says.");
  }

  /** The next line, or null at the end of the body. */
  private @Nullable String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0 && line.isEmpty()) {
        return null;
      }
      if (c < 0 || line.length() == MAX_LINE) {
        throw Payload.incomplete();
      }
      line.append((char) c);
    }
    return line.toString().strip();
  }
}
