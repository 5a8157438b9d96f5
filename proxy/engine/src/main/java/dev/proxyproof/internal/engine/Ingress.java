package dev.proxyproof.internal.engine;

import dev.proxyproof.internal.engine.connection.ClientLookup;
import dev.proxyproof.internal.journal.DirectDial;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A kind of listener. It decides a connection's route, whatever the client sends. */
public sealed interface Ingress {
  Ingress PROXY = new Proxy(null);
  Ingress SOCKS = new Socks(null);

  /** Asked about each connection before it is served or blocked. */
  @Nullable ClientLookup lookup();

  record Proxy(@Nullable ClientLookup lookup) implements Ingress {}

  record Socks(@Nullable ClientLookup lookup) implements Ingress {}

  /**
   * Takes connections that a placement captured. Those that were dialled at one of the proxy's own
   * addresses are the proxy's.
   */
  record Direct(Destinations destinations, @Nullable ClientLookup lookup) implements Ingress {
    public Direct(Destinations destinations) {
      this(destinations, null);
    }
  }

  /** How a placement knows what a captured connection was aimed at. */
  @FunctionalInterface
  interface Destinations {
    /**
     * Called once for each connection, on an event loop. Null closes it unrecorded, which is for a
     * placement's own canary.
     */
    @Nullable DirectDial identify(InetSocketAddress local, InetSocketAddress remote);
  }
}
