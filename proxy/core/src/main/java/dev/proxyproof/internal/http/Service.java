package dev.proxyproof.internal.http;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.ServerUrl;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A simulated server that answers for some host names. */
public interface Service {
  /** The journal's {@code service}. */
  String name();

  /** Called on an event loop, so it must not block. */
  boolean serves(Endpoint target);

  /**
   * Answers a request, or throws {@link ResponseException}. Calls come on many worker threads and
   * may block; the thread is interrupted when the client goes away.
   */
  Response handle(Request request) throws IOException, InterruptedException;

  /** The URL of a real server that answers for this target in place of {@link #handle}. */
  default @Nullable ServerUrl forward(Endpoint target) {
    return null;
  }

  /** Whether it gets direct connections to this address ahead of all others, whatever its names. */
  default boolean takesDirect(Endpoint dialled) {
    return false;
  }

  /** Whether a site under {@code web} with this wildcard or range answers in its place. */
  default boolean yieldsToSite(HostPattern site, Endpoint target) {
    return false;
  }

  /** Whether the real host answers in its place, given this entry of {@code proxy.upstream}. */
  default boolean yieldsToUpstream(HostPattern entry, Endpoint target) {
    return false;
  }

  /** Whether its TLS offers HTTP/2. Most of the real services do not. */
  default boolean speaksHttp2() {
    return false;
  }

  /** The ports to listen on where a placement cannot capture every port. */
  default Set<Integer> ports() {
    return Set.of(80, 443);
  }
}
