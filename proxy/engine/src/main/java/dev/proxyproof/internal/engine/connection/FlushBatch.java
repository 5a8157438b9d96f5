package dev.proxyproof.internal.engine.connection;

import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayList;
import java.util.List;

/**
 * The responses that an event loop finished in one turn. One write to the journal records them all
 * before any is sent, and one more records that they were.
 */
final class FlushBatch implements Runnable {
  private static final FastThreadLocal<FlushBatch> OF_LOOP =
      new FastThreadLocal<>() {
        @Override
        protected FlushBatch initialValue() {
          return new FlushBatch();
        }
      };

  private List<ClientConnection> waiting = new ArrayList<>();

  private FlushBatch() {}

  /** Flushes the connection when its loop has read all that is ready. Call it on that loop. */
  static void add(ClientConnection connection) {
    FlushBatch batch = OF_LOOP.get();
    if (batch.waiting.isEmpty()) {
      connection.channel.eventLoop().execute(batch);
    }
    batch.waiting.add(connection);
  }

  @Override
  public void run() {
    List<ClientConnection> batch = waiting;
    waiting = new ArrayList<>();
    batch.forEach(ClientConnection::storeEntries);
    batch.forEach(ClientConnection::flushInBatch);
    batch.forEach(ClientConnection::storeEntries);
  }
}
