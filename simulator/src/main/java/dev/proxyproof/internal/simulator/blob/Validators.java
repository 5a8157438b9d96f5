package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.http.HttpDate;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.shared.Times;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What conditional requests are compared with, as in RFC 9110.
 *
 * @param etag with its quotes
 */
public record Validators(String etag, Instant modified) {
  public Validators {
    modified = modified.truncatedTo(ChronoUnit.SECONDS);
  }

  /** Whether a list of entity tags, with or without their quotes, names this version. */
  public boolean matches(String tags) {
    return Stream.of(tags.split(","))
        .map(Validators::bare)
        .anyMatch(tag -> tag.equals("*") || tag.equals(bare(etag)));
  }

  /** {@code If-Match} or {@code If-Unmodified-Since}, when that header does not hold. */
  public @Nullable String failedCondition(Function<String, @Nullable String> headers) {
    String match = headers.apply("If-Match");
    if (match != null) {
      return matches(match) ? null : "If-Match";
    }
    Instant since = Times.parse(headers.apply("If-Unmodified-Since"));
    return since != null && modified.isAfter(since) ? "If-Unmodified-Since" : null;
  }

  /** Whether the client's own copy is current. */
  public boolean isUnchanged(Function<String, @Nullable String> headers) {
    String noneMatch = headers.apply("If-None-Match");
    Instant since = Times.parse(headers.apply("If-Modified-Since"));
    return noneMatch != null ? matches(noneMatch) : since != null && !modified.isAfter(since);
  }

  /** What {@code Range} selects under {@code If-Range}, as {@link ByteRange#ofRange} gives it. */
  public @Nullable ByteRange range(Function<String, @Nullable String> headers, long size) {
    String range = headers.apply("Range");
    String ifRange = headers.apply("If-Range");
    boolean current =
        ifRange == null || ifRange.equals(etag) || ifRange.equals(HttpDate.of(modified));
    return range != null && current ? ByteRange.ofRange(range, size) : null;
  }

  public Response addTo(Response response) {
    return response.with("ETag", etag).with("Last-Modified", HttpDate.of(modified));
  }

  private static String bare(String tag) {
    return tag.strip().replaceFirst("^W/", "").replace("\"", "");
  }
}
