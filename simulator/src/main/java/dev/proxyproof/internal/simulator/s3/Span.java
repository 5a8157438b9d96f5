package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.simulator.iam.AwsError;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Some consecutive bytes of an object. */
public record Span(long offset, long length) {
  private static final Pattern RANGE = Pattern.compile("(?i)bytes=(\\d*)-(\\d*)");

  /** What a Range header selects. S3 ignores one that it cannot read, or that has several. */
  public static @Nullable Span ofRange(String header, long size) {
    Matcher range = RANGE.matcher(header.strip());
    if (!range.matches() || (range.group(1) + range.group(2)).isEmpty()) {
      return null;
    }
    boolean suffix = range.group(1).isEmpty();
    long first = suffix ? Math.max(size - number(range.group(2)), 0) : number(range.group(1));
    long last = suffix || range.group(2).isEmpty() ? Long.MAX_VALUE : number(range.group(2));
    if (last < first) {
      return null;
    }
    if (first >= size) {
      throw new AwsError(416, "InvalidRange", "The requested range is not satisfiable")
          .with("RangeRequested", header)
          .with("ActualObjectSize", size);
    }
    return new Span(first, Math.min(last, size - 1) - first + 1);
  }

  /** An object that was uploaded in one piece is its own first part. */
  static Span ofPart(int number, StoredObject object) {
    List<Long> sizes = object.parts().isEmpty() ? List.of(object.size()) : object.parts();
    if (number > sizes.size()) {
      throw new AwsError(416, "InvalidPartNumber", "The object has no such part.");
    }
    long offset = sizes.subList(0, number - 1).stream().mapToLong(Long::longValue).sum();
    return new Span(offset, sizes.get(number - 1));
  }

  static Span whole(StoredObject object) {
    return new Span(0, object.size());
  }

  public String contentRange(long size) {
    return "bytes " + offset + "-" + (offset + length - 1) + "/" + size;
  }

  /**
   * Opens the bytes now, so that a later write cannot take them away. Writing the body closes them,
   * and the JDK's cleaner does so for a body that is never written.
   */
  Body open(Blob blob) throws IOException {
    InputStream opened = blob.open();
    return new Body(
        length,
        out -> {
          try (InputStream in = opened) {
            in.skipNBytes(offset);
            byte[] buffer = new byte[(int) Math.min(length, 64 << 10)];
            for (long left = length; left > 0; left -= buffer.length) {
              int count = (int) Math.min(left, buffer.length);
              if (in.readNBytes(buffer, 0, count) < count) {
                throw new EOFException("the object's file has become shorter");
              }
              out.write(buffer, 0, count);
            }
          }
        });
  }

  private static long number(String digits) {
    return digits.length() > 18 ? Long.MAX_VALUE : Long.parseLong(digits);
  }
}
