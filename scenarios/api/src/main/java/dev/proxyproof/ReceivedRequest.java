package dev.proxyproof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.embed.KeptRequest;
import dev.proxyproof.journal.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A request as a host of the lab received it. It is never written to a journal or a report. */
public final class ReceivedRequest {
  private final KeptRequest kept;

  ReceivedRequest(KeptRequest kept) {
    this.kept = kept;
  }

  /** {@return the route by which it came} */
  public Route route() {
    return kept.head().route();
  }

  /** {@return such as {@code POST}} */
  public String method() {
    return kept.head().method();
  }

  /** {@return the host that the client dialled, without its port} */
  public String host() {
    return kept.head().host();
  }

  /** {@return the path as it was sent, still percent-encoded and without the query} */
  public String path() {
    return kept.head().path();
  }

  /** {@return the query as it was sent, without its question mark; empty if there is none} */
  public String query() {
    return kept.head().query();
  }

  /**
   * {@return the first value of a query parameter, decoded}
   *
   * @param name as it is once decoded
   */
  public Optional<String> parameter(String name) {
    return Optional.ofNullable(kept.head().parameter(name));
  }

  /**
   * {@return the first value of a header}
   *
   * @param name in any case
   */
  public Optional<String> header(String name) {
    return Optional.ofNullable(kept.head().header(name));
  }

  /** {@return a new map of every header's values, whose names match in any case} */
  public Map<String, List<String>> headers() {
    Map<String, List<String>> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    kept.head()
        .headers()
        .fields()
        .forEach(field -> all.computeIfAbsent(field.getKey(), kept.head().headers()::all));
    return all;
  }

  /**
   * {@return a copy of the body}
   *
   * @throws IllegalStateException if it was over 1 MiB, came after 64 MiB of others since the last
   *     reset, or was not read to its end, as by a host that refused it
   */
  public byte[] body() {
    return kept.body();
  }

  /** {@return the {@link #body} as UTF-8} */
  public String text() {
    return new String(body(), UTF_8);
  }

  /** Returns the method and the URL, without the query. */
  @Override
  public String toString() {
    return kept.toString();
  }
}
