package dev.proxyproof.internal.engine.connection;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A response's body, written on a worker and sent on the event loop. */
final class ResponseBodyStream extends OutputStream {
  private static final int PIECE = 64 << 10;

  /** Each piece is a hand-over between threads. Few downloads get these, to bound the memory. */
  private static final int LARGE_PIECE = 512 << 10;

  private static final int LARGE_PIECE_CONNECTIONS = 12;

  private final Exchange exchange;
  private final long length;

  /** The worker blocks while this many pieces are on their way. */
  private final Semaphore inFlight = new Semaphore(2);

  /** The arrays of sent pieces, for use again. They are unpooled, as a simulator may just fail. */
  private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();

  private final int pieceSize;
  private byte @Nullable [] piece;
  private int filled;
  private @Nullable Runnable sendHead;
  private long written;
  private volatile boolean failed;

  /**
   * The head goes out with the first piece, so that a body which fails at once still gets a 500.
   *
   * @param length -1 when it is not known
   */
  ResponseBodyStream(Exchange exchange, long length, Runnable sendHead) {
    this.exchange = exchange;
    this.length = length;
    this.sendHead = sendHead;
    boolean few = exchange.connection.context.connections.count() <= LARGE_PIECE_CONNECTIONS;
    pieceSize = length < 0 ? PIECE : (int) Math.min(length, few ? LARGE_PIECE : PIECE);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    if (length >= 0 && written + count > length) {
      throw new IOException("the body is longer than its length of " + length);
    }
    for (int done = 0; done < count; ) {
      if (filled == pieceSize) {
        send(false);
      }
      if (piece == null) {
        piece = Objects.requireNonNullElseGet(spare.poll(), () -> new byte[pieceSize]);
      }
      int step = Math.min(count - done, pieceSize - filled);
      System.arraycopy(bytes, offset + done, piece, filled, step);
      filled += step;
      done += step;
    }
    written += count;
  }

  @Override
  public void flush() throws IOException {
    // The last bytes wait for finish(), so a client that has them all finds the close entry.
    if (written != length) {
      send(false);
    }
  }

  void finish() throws IOException {
    if (length >= 0 && written < length) {
      throw new EOFException("the body is shorter than its length of " + length);
    }
    send(true);
  }

  private void send(boolean last) throws IOException {
    try {
      inFlight.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      failed = true;
    }
    if (failed) {
      throw new IOException("the client has gone");
    }
    byte[] array = piece;
    ByteBuf bytes =
        array == null ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(array, 0, filled);
    piece = null;
    filled = 0;
    Runnable head = sendHead;
    sendHead = null;
    exchange
        .loop()
        .execute(
            () ->
                sendOnLoop(
                    head,
                    last ? new DefaultLastHttpContent(bytes) : new DefaultHttpContent(bytes),
                    array));
  }

  private void sendOnLoop(@Nullable Runnable head, HttpContent content, byte @Nullable [] array) {
    if (head != null) {
      if (exchange.recorder.isRecorded()) {
        // The request was refused meanwhile, and the worker is being interrupted.
        return;
      }
      head.run();
    }
    exchange
        .send(content)
        .addListener(
            result -> {
              failed = failed || !result.isSuccess();
              if (array != null) {
                spare.add(array);
              }
              inFlight.release();
            });
    exchange.reader.channel.flush();
  }
}
