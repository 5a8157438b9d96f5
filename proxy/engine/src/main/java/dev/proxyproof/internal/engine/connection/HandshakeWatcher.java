package dev.proxyproof.internal.engine.connection;

import io.netty.buffer.ByteBuf;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads the record headers at the start of a forwarded tunnel, to tell whether its TLS handshake
 * fails. It stops for good once the handshake is through, or the bytes are not TLS.
 */
final class HandshakeWatcher {
  private static final int CHANGE_CIPHER_SPEC = 20;
  private static final int ALERT = 21;
  private static final int HANDSHAKE = 22;
  private static final int APPLICATION_DATA = 23;
  private static final int CLIENT_HELLO = 1;
  private static final int FATAL = 2;

  /**
   * The lengths of a TLS 1.3 alert: two bytes, their type and a tag, and in the JDK 16 bytes of
   * padding. No message that a client's second flight can begin with has either.
   */
  private static final Set<Integer> ENCRYPTED_ALERT = Set.of(19, 35);

  /** An encrypted Finished of TLS 1.2 is at most this long, and a ClientHello is longer. */
  private static final int MAX_FINISHED = 96;

  private enum State {
    AWAITING_CLIENT,
    AWAITING_SERVER,
    /** The server has sent its hello, and the client must accept or refuse it. */
    SERVER_SPOKE,
    /** A TLS 1.2 client has accepted, and the server may still refuse. */
    CLIENT_ACCEPTED,
    OVER
  }

  private final Consumer<String> onFailure;
  private final Records client = new Records();
  private final Records server = new Records();
  private State state = State.AWAITING_CLIENT;

  /** The action gets the reason, at most once. */
  HandshakeWatcher(Consumer<String> onFailure) {
    this.onFailure = onFailure;
  }

  /** It leaves the buffer as it is. */
  void fromClient(ByteBuf bytes) {
    for (int at = bytes.readerIndex();
        state != State.OVER && (at = client.next(bytes, at)) >= 0; ) {
      clientRecord();
    }
  }

  void fromServer(ByteBuf bytes) {
    for (int at = bytes.readerIndex();
        state != State.OVER && (at = server.next(bytes, at)) >= 0; ) {
      serverRecord();
    }
  }

  void clientLeft() {
    if (state == State.SERVER_SPOKE) {
      fail("the client left the handshake after the server's answer");
    }
  }

  /** A client that leaves after this has refused nothing. */
  void serverLeft() {
    state = State.OVER;
  }

  private void clientRecord() {
    boolean hello = client.type() == HANDSHAKE && client.payload(0) == CLIENT_HELLO;
    if (!client.isTls()) {
      state = State.OVER;
    } else if (state == State.AWAITING_CLIENT) {
      state = hello ? State.AWAITING_SERVER : State.OVER;
    } else if (client.isFatalAlert()) {
      fail("the client sent the alert " + client.alertName());
    } else if (client.type() == APPLICATION_DATA) {
      if (state == State.SERVER_SPOKE && ENCRYPTED_ALERT.contains(client.length())) {
        fail("the client sent an encrypted alert after the server's answer");
      }
      state = State.OVER;
    } else if (client.type() == HANDSHAKE && state == State.SERVER_SPOKE) {
      // A second hello answers TLS 1.3's HelloRetryRequest.
      state =
          hello && client.length() > MAX_FINISHED ? State.AWAITING_SERVER : State.CLIENT_ACCEPTED;
    }
  }

  private void serverRecord() {
    if (state == State.AWAITING_CLIENT || !server.isTls()) {
      state = State.OVER;
    } else if (server.isFatalAlert()) {
      fail("the server sent the alert " + server.alertName());
    } else if (state == State.AWAITING_SERVER && server.type() == HANDSHAKE) {
      state = State.SERVER_SPOKE;
    } else if (state == State.CLIENT_ACCEPTED && server.type() != HANDSHAKE) {
      state = State.OVER;
    }
  }

  private void fail(String reason) {
    state = State.OVER;
    onFailure.accept(reason);
  }

  /** One direction's records, each as its header and the first two bytes of its payload. */
  private static final class Records {
    private static final int HEADER = 5;

    private final byte[] start = new byte[HEADER + 2];
    private int filled;
    private int toSkip;

    /**
     * Reads on to the start of a record. Gives the index behind that, or -1 at the buffer's end.
     */
    int next(ByteBuf bytes, int from) {
      int skipped = Math.min(toSkip, bytes.writerIndex() - from);
      toSkip -= skipped;
      for (int at = from + skipped; at < bytes.writerIndex(); ) {
        start[filled++] = bytes.getByte(at++);
        if (filled >= HEADER && filled == HEADER + Math.min(2, length())) {
          toSkip = length() - (filled - HEADER);
          filled = 0;
          return at;
        }
      }
      return -1;
    }

    int type() {
      return start[0];
    }

    int length() {
      return (start[3] & 0xff) << 8 | (start[4] & 0xff);
    }

    int payload(int index) {
      return start[HEADER + index] & 0xff;
    }

    boolean isTls() {
      return type() >= CHANGE_CIPHER_SPEC && type() <= APPLICATION_DATA && start[1] == 3;
    }

    /** An encrypted alert is longer, and may be a mere close_notify. */
    boolean isFatalAlert() {
      return type() == ALERT && length() == 2 && payload(0) == FATAL;
    }

    String alertName() {
      return TlsAlerts.name(payload(1));
    }
  }
}
