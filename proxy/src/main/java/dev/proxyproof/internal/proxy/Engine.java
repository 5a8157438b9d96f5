package dev.proxyproof.internal.proxy;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Owns the event loops, the listeners and their connections. */
@SuppressWarnings("DoNotCallSuggester")
public final class Engine implements AutoCloseable {
  /** Starts the threads. It listens nowhere until told to. */
  public Engine(Setup setup) {}

  /** Applies to requests from now on. Fault counts start again when the faults have changed. */
  public void configure(Setup next) {}

  /** Like configure, and fault counts start again. */
  public void restart(Setup next) {}

  /** Listens on an address of this network namespace. */
  public Channel listen(Door door, InetSocketAddress address) throws IOException {
    throw new UnsupportedOperationException();
  }

  /**
   * Listens with an unregistered epoll channel that a placement made, as from a descriptor of
   * another namespace, and binds it unless the address is null. Closing the result stops it.
   */
  public Channel listen(Door door, ServerChannel channel, @Nullable InetSocketAddress address)
      throws IOException {
    throw new UnsupportedOperationException();
  }

  /** For a placement's datagram and DNS channels. These are epoll loops wherever epoll loads. */
  public EventLoopGroup group() {
    throw new UnsupportedOperationException();
  }

  /** Records a datagram that was sent directly. None is ever delivered. */
  public void recordDatagram(Dial dial, @Nullable String clientAddress) {}

  /**
   * Returns once all that clients have sent so far is in the journal, on any channel of {@link
   * #group}: it takes waiting connections and records those that are silent or still unanswered.
   */
  public void drain() {}

  /** Drains, then closes every connection and records how each ended. The listeners stay. */
  public void cutConnections() {}

  @Override
  public void close() {}
}
