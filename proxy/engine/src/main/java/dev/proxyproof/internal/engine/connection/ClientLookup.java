package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Finds the process behind a connection. Both methods are called on an event loop. */
public interface ClientLookup {
  /**
   * Must not block. The connection waits, open and unanswered, until the stage completes or a drain
   * gives up on it. Null serves it at once.
   */
  @Nullable CompletionStage<@Nullable ClientProcess> onArrival(
      InetSocketAddress local, InetSocketAddress remote);

  /**
   * The last chance, for each attempt of a connection whose process is still unknown. The client
   * has no answer yet. This holds up the loop, so it is for the few attempts that need a name.
   */
  @Nullable ClientProcess beforeRecording(
      Attempt attempt, InetSocketAddress local, InetSocketAddress remote);
}
