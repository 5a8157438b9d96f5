package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxyproof.internal.engine.transport.DiscardHandler;
import dev.proxyproof.internal.engine.transport.Http2;
import dev.proxyproof.internal.engine.transport.QueueingHandler;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.journal.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.ByteProcessor;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Promise;
import javax.net.ssl.SSLEngine;

/** Looks at a connection's first bytes, and installs SOCKS, TLS, HTTP/1 or HTTP/2. */
final class ProtocolSniffer extends QueueingHandler {
  private static final byte TLS_HANDSHAKE = 0x16;
  private static final byte SOCKS4 = 4;
  private static final byte SOCKS5 = 5;
  private static final byte[] BAD_REQUEST =
      "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
          .getBytes(US_ASCII);

  private final ClientConnection connection;
  private final boolean afterRefusedConnect;
  private boolean decided;

  ProtocolSniffer(ClientConnection connection) {
    this(connection, false);
  }

  ProtocolSniffer(ClientConnection connection, boolean afterRefusedConnect) {
    super(connection.channel);
    this.afterRefusedConnect = afterRefusedConnect;
    this.connection = connection;
  }

  static boolean isTls(ByteBuf bytes) {
    return bytes.isReadable() && bytes.getByte(bytes.readerIndex()) == TLS_HANDSHAKE;
  }

  @Override
  protected boolean processNext() {
    if (decided) {
      return false;
    }
    if (!(queue.peek() instanceof ByteBuf first)) {
      if (inputEnded) {
        channel.close();
      }
      return false;
    }
    if (connection.bySocks && connection.target() == null && first.isReadable()) {
      decided = true;
      SocksHandshake.start(this, connection, first.getUnsignedByte(first.readerIndex()));
      return false;
    }

    // Some clients leave a blank line behind their CONNECT.
    int start = first.forEachByte(ByteProcessor.FIND_NON_CRLF);
    if (start < 0) {
      ReferenceCountUtil.release(queue.poll());
      return true;
    }
    decided = true;
    choose(first.readerIndex(start));
    return false;
  }

  private void choose(ByteBuf first) {
    TlsHandshake tls = connection.handshake();
    char letter = Character.toUpperCase((char) first.getUnsignedByte(first.readerIndex()));
    boolean preface =
        first.readableBytes() >= 4
            && first.toString(first.readerIndex(), 4, US_ASCII).equals("PRI ");
    boolean http1 = letter >= 'A' && letter <= 'Z';
    if (afterRefusedConnect) {
      connection.expectRequest();
    }
    if (afterRefusedConnect && !http1) {
      // They were meant for the tunnel, and were already on their way when it was refused.
      connection.recordBytesBehindRefusal();
      DiscardHandler.closeGracefully(this);
    } else if (tls == null && isTls(first)) {
      startTls();
    } else if (tls == null ? preface && connection.target() != null : tls.isHttp2()) {
      handOver(() -> Http2.serve(channel, stream -> new RequestReader(connection, stream)));
    } else if (tls != null && preface) {
      refuse(
          connection
              .draft(Outcome.MALFORMED, "it spoke HTTP/2, which was not negotiated")
              .cause(Cause.ALPN_MISMATCH));
    } else if (tls == null && KdcHandler.takes(connection, first)) {
      handOver(() -> channel.pipeline().addLast(new KdcHandler(connection)));
    } else if (http1) {
      handOver(() -> RequestReader.serveHttp1(connection));
    } else if (connection.target() == null && (letter == SOCKS4 || letter == SOCKS5)) {
      refuse(
          connection.draft(
              Outcome.MALFORMED,
              "what it sent looks like SOCKS" + (int) letter + ", and this is an HTTP proxy"));
    } else {
      refuse(connection.draft(Outcome.MALFORMED, "what it sent is neither HTTP nor TLS"));
    }
  }

  private void startTls() {
    EngineSettings settings = connection.context.settings();
    if (connection.target() == null && !settings.proxy().tls()) {
      refuse(
          connection
              .draft(Outcome.TLS_FAILED, "it spoke TLS to a proxy that listens in plain text")
              .cause(Cause.TLS_TO_PLAIN_PROXY));
      return;
    }
    TlsHandshake handshake = new TlsHandshake(connection, settings);
    connection
        .context
        .workers
        .offLoop(channel.eventLoop(), handshake::prepare)
        .addListener(
            (Promise<SSLEngine> prepared) -> {
              if (prepared.isSuccess()) {
                handOver(
                    () ->
                        channel
                            .pipeline()
                            .addLast(
                                handshake.start(prepared.getNow()),
                                new ProtocolSniffer(connection)));
              } else {
                exceptionCaught(channel.pipeline().firstContext(), prepared.cause());
              }
            });
  }

  private void refuse(AttemptDraft draft) {
    connection.record(draft.status(400));
    channel.write(Unpooled.wrappedBuffer(BAD_REQUEST));
    DiscardHandler.closeGracefully(this);
  }
}
