package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.engine.transport.DiscardHandler;
import dev.proxyproof.internal.engine.transport.QueueingHandler;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.Kdc;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.journal.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.util.concurrent.Promise;
import java.util.Objects;

/**
 * Answers one Kerberos request on the proxy's port (RFC 4120, section 7.2.2). Getting a ticket is
 * no fetch, so only a refusal is recorded.
 */
final class KdcHandler extends QueueingHandler {
  private static final int PREFIX = Integer.BYTES;

  private final ClientConnection connection;
  private final Kdc kdc;

  /** On the heap and not counted, so it needs no release. */
  private final ByteBuf input = Unpooled.wrappedBuffer(new byte[PREFIX + Kdc.MAX_REQUEST]).clear();

  private boolean answering;

  KdcHandler(ClientConnection connection) {
    super(connection.channel);
    this.connection = connection;
    EngineSettings settings = connection.context.settings();
    kdc = new Kdc(Objects.requireNonNull(settings.proxy().auth()), settings.proxyNames());
  }

  /** A request starts with its length in four bytes, the first of which is 0. */
  static boolean takes(ClientConnection connection, ByteBuf first) {
    ProxySettings.Auth auth = connection.context.settings().proxy().auth();
    return auth != null
        && auth.offersKerberos()
        && connection.target() == null
        && first.getByte(first.readerIndex()) == 0;
  }

  @Override
  protected boolean processNext() {
    if (answering) {
      return false;
    }
    while (queue.poll() instanceof ByteBuf piece) {
      input.writeBytes(piece, Math.min(piece.readableBytes(), input.writableBytes()));
      piece.release();
    }
    int length = input.readableBytes() < PREFIX ? 0 : input.getInt(0);
    if (input.readableBytes() >= PREFIX + length) {
      answer(ByteBufUtil.getBytes(input, PREFIX, length));
    } else if (length > Kdc.MAX_REQUEST) {
      send(kdc.malformed("it is over " + Kdc.MAX_REQUEST + " bytes"));
    } else if (inputEnded) {
      send(kdc.malformed("it ends early"));
    }
    return false;
  }

  private void answer(byte[] request) {
    answering = true;
    connection
        .context
        .workers
        .offLoop(channel.eventLoop(), () -> kdc.answer(request))
        .addListener(
            (Promise<Kdc.Reply> reply) -> {
              if (reply.isSuccess()) {
                send(reply.getNow());
              } else {
                exceptionCaught(channel.pipeline().firstContext(), reply.cause());
              }
            });
  }

  private void send(Kdc.Reply reply) {
    answering = true;
    if (reply.login() == Login.OK) {
      connection.needsNoEntry();
    } else {
      connection.record(
          connection
              .draft(Outcome.AUTH_REQUIRED, "the KDC refused a request: " + reply.reason())
              .detail(Detail.AUTH, EnumNames.of(reply.login()))
              .detail(Detail.AUTH_SCHEME, "negotiate")
              .detail(Detail.AUTH_MECHANISM, "kerberos"));
    }
    channel.write(
        Unpooled.wrappedBuffer(
            Unpooled.copyInt(reply.message().length), Unpooled.wrappedBuffer(reply.message())));
    DiscardHandler.closeGracefully(this);
  }
}
