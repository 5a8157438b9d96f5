package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.engine.transport.Workers;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.tls.Authorities;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownReadComplete;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A connection to the proxy, with no socket and no thread. The proxy refuses every host. */
final class EmbeddedClient implements AutoCloseable {
  private static final Authorities AUTHORITIES = Authorities.create();

  final List<Entry> entries = new ArrayList<>();
  final EmbeddedChannel channel =
      new EmbeddedChannel() {
        @Override
        protected SocketAddress localAddress0() {
          return new InetSocketAddress(InetAddress.getLoopbackAddress(), 3128);
        }
      };

  final ClientConnection connection;

  EmbeddedClient() {
    Journal journal = new Journal();
    journal.subscribe(entries::add);
    EngineSettings settings =
        new EngineSettings(
            journal,
            Binder.bind("{}", NetworkSettings.class),
            Binder.bind("allow: []", ProxySettings.class),
            List.of(),
            List.of(),
            AUTHORITIES,
            List.of(),
            address -> List.of(),
            text -> text);
    ConnectionContext context =
        new ConnectionContext(
            settings,
            new ConnectionRegistry(channel.eventLoop()),
            new Workers(Thread::new),
            Set.of());
    ClientConnection.accept(context, channel, ProxyProtocol.HTTP, null, null);
    connection = channel.pipeline().get(ClientConnection.class);
  }

  static ByteBuf bytes(String text) {
    return Unpooled.copiedBuffer(text, ISO_8859_1);
  }

  /** Takes all that has been written to the channel. */
  static String output(EmbeddedChannel channel) {
    StringBuilder text = new StringBuilder();
    for (ByteBuf piece = channel.readOutbound(); piece != null; piece = channel.readOutbound()) {
      text.append(piece.toString(ISO_8859_1));
      piece.release();
    }
    return text.toString();
  }

  /** Gives what the lab writes in return. */
  String send(String text) {
    channel.writeInbound(bytes(text));
    return output(channel);
  }

  /** Lets no write complete, as with a client that has stopped reading. */
  void stopReading() {
    channel
        .pipeline()
        .addFirst(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
                ReferenceCountUtil.release(message);
              }
            });
  }

  void endInput() {
    channel.pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete.INSTANCE);
    channel.runPendingTasks();
  }

  <T> List<T> all(Class<T> kind) {
    return entries.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  @Override
  public void close() {
    channel.finishAndReleaseAll();
  }
}
