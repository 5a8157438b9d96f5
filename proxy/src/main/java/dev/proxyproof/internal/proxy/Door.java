package dev.proxyproof.internal.proxy;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A kind of listener. The door, and nothing that a client sends, decides a connection's route. */
public sealed interface Door {
  Door PROXY = new Proxy();

  record Proxy() implements Door {}

  /** Takes connections that were dialled at their target and captured by a placement. */
  record Direct(Destinations destinations) implements Door {}

  /** How a placement knows what a captured connection was aimed at. */
  @FunctionalInterface
  interface Destinations {
    /**
     * Called once for each connection, on an event loop. Null closes it unrecorded, which is for a
     * placement's own canary.
     */
    @Nullable Dial identify(InetSocketAddress local, InetSocketAddress remote);
  }
}
