package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.ClientProcess;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What a listener's {@link ClientLookup} has found out about one connection. */
final class ClientIdentity {
  private final ClientLookup lookup;
  private final InetSocketAddress local;
  private final InetSocketAddress remote;
  private @Nullable ClientProcess process;

  ClientIdentity(ClientLookup lookup, Channel channel) {
    this.lookup = lookup;
    local = (InetSocketAddress) channel.localAddress();
    remote = (InetSocketAddress) channel.remoteAddress();
  }

  /** Null when there is nothing to wait for. The stage completes on the loop. */
  @Nullable CompletionStage<?> find(EventLoop loop) {
    CompletionStage<@Nullable ClientProcess> found = lookup.onArrival(local, remote);
    return found == null ? null : found.handleAsync((result, failure) -> process = result, loop);
  }

  void addTo(AttemptDraft draft) {
    if (process == null) {
      process = lookup.beforeRecording(draft.stamp(0, Instant.EPOCH), local, remote);
    }
    draft.process(process);
  }
}
