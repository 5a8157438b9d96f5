package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.engine.transport.DiscardHandler;
import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.engine.transport.QueueingHandler;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.Rejection;
import dev.proxyproof.internal.policy.auth.Authenticator;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.journal.Outcome;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.socksx.v5.DefaultSocks5InitialResponse;
import io.netty.handler.codec.socksx.v5.DefaultSocks5PasswordAuthResponse;
import io.netty.handler.codec.socksx.v5.Socks5AuthMethod;
import io.netty.handler.codec.socksx.v5.Socks5CommandRequest;
import io.netty.handler.codec.socksx.v5.Socks5CommandRequestDecoder;
import io.netty.handler.codec.socksx.v5.Socks5CommandStatus;
import io.netty.handler.codec.socksx.v5.Socks5CommandType;
import io.netty.handler.codec.socksx.v5.Socks5InitialRequest;
import io.netty.handler.codec.socksx.v5.Socks5InitialRequestDecoder;
import io.netty.handler.codec.socksx.v5.Socks5Message;
import io.netty.handler.codec.socksx.v5.Socks5PasswordAuthRequest;
import io.netty.handler.codec.socksx.v5.Socks5PasswordAuthRequestDecoder;
import io.netty.handler.codec.socksx.v5.Socks5PasswordAuthStatus;
import io.netty.handler.codec.socksx.v5.Socks5ServerEncoder;
import io.netty.util.ReferenceCountUtil;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes a SOCKS5 client through its greeting, its login and its command (RFC 1928 and 1929). The
 * command then goes on as a CONNECT, so that one policy, fault schedule and journal serve both.
 */
final class SocksHandshake extends QueueingHandler {
  private static final byte[] SOCKS4_REFUSAL = {0, 0x5b, 0, 0, 0, 0, 0, 0};
  private static final Object NO_METHOD =
      new DefaultSocks5InitialResponse(Socks5AuthMethod.UNACCEPTED);
  private static final Object LOGIN_FAILED =
      new DefaultSocks5PasswordAuthResponse(Socks5PasswordAuthStatus.FAILURE);

  private final ClientConnection connection;
  private final ProxySettings.@Nullable Auth auth;
  private final Future<?> deadline;
  private ChannelHandler decoder = new Socks5InitialRequestDecoder();

  /** How the protocol says no to the message that is due. */
  private Object refusal = NO_METHOD;

  private boolean refused;

  private SocksHandshake(ClientConnection connection) {
    super(connection.channel);
    this.connection = connection;
    auth = connection.context.settings().proxy().auth();
    deadline =
        channel
            .eventLoop()
            .schedule(this::unfinished, Limits.HANDSHAKE.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Takes the connection over from the sniffer, which has seen this first byte. */
  static void start(ProtocolSniffer sniffer, ClientConnection connection, int first) {
    SocksHandshake handshake = new SocksHandshake(connection);
    if (first == 4) {
      handshake.refusal = Unpooled.wrappedBuffer(SOCKS4_REFUSAL);
    }
    sniffer.handOver(
        () -> {
          connection
              .channel
              .pipeline()
              .addLast(Socks5ServerEncoder.DEFAULT, handshake.decoder, handshake);
          if (first != 5) {
            String spoken =
                first == 4 ? "SOCKS4" : first >= 'A' && first <= 'Z' ? "HTTP" : "another protocol";
            handshake.malformed(
                "what it sent looks like " + spoken + ", and this is a SOCKS5 proxy");
          }
        });
  }

  @Override
  protected boolean processNext() {
    Object message = queue.poll();
    if (message == null) {
      if (inputEnded) {
        unfinished();
      }
      return false;
    }
    if (refused || !(message instanceof Socks5Message sent)) {
      ReferenceCountUtil.release(message);
    } else if (sent.decoderResult().isFailure()) {
      malformed("its SOCKS5 message is not valid");
    } else if (sent instanceof Socks5InitialRequest greeting) {
      greet(greeting);
    } else if (sent instanceof Socks5PasswordAuthRequest login) {
      logIn(login, Objects.requireNonNull(auth));
    } else {
      command((Socks5CommandRequest) sent);
    }
    return true;
  }

  private void greet(Socks5InitialRequest greeting) {
    Socks5AuthMethod method = auth == null ? Socks5AuthMethod.NO_AUTH : Socks5AuthMethod.PASSWORD;
    if (greeting.authMethods().contains(method)) {
      channel.writeAndFlush(new DefaultSocks5InitialResponse(method));
      if (auth == null) {
        expectCommand();
      } else {
        expect(new Socks5PasswordAuthRequestDecoder(), LOGIN_FAILED);
      }
    } else if (auth == null) {
      malformed("its SOCKS5 greeting insists on a login, and this proxy has none");
    } else {
      refuseLogin(Login.ABSENT);
    }
  }

  private void logIn(Socks5PasswordAuthRequest sent, ProxySettings.Auth wanted) {
    // Netty gives one character for each byte.
    Login login =
        Authenticator.checkPassword(
            wanted, sent.username().getBytes(ISO_8859_1), sent.password().getBytes(ISO_8859_1));
    if (login == Login.OK) {
      connection.loggedIn(wanted.user());
      channel.writeAndFlush(
          new DefaultSocks5PasswordAuthResponse(Socks5PasswordAuthStatus.SUCCESS));
      expectCommand();
    } else if (sent.password().isEmpty()) {
      // A JVM that has no credentials sends its system user's name, and no password.
      refuseLogin(Login.ABSENT);
    } else {
      refuseLogin(login);
    }
  }

  private void command(Socks5CommandRequest command) {
    String host = command.dstAddr();
    Endpoint target =
        Endpoint.parse(
            (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host)
                + ":"
                + command.dstPort(),
            0);
    if (!command.type().equals(Socks5CommandType.CONNECT)) {
      refusal = SocksReplyEncoder.reply(Socks5CommandStatus.COMMAND_UNSUPPORTED);
      // The address in such a command is no target: it is a peer's, or the client's own.
      malformed(
          "it sent the SOCKS5 command "
              + name(command.type())
              + ", and this proxy offers only CONNECT");
    } else if (target == null) {
      malformed("its SOCKS5 command has no valid host and port");
    } else {
      HttpRequest connect =
          new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.CONNECT, target.toString());
      connect.headers().set(HttpHeaderNames.HOST, target.toString());
      // SOCKS has no second try on a connection.
      HttpUtil.setKeepAlive(connect, false);
      queue.addFirst(connect);
      connection.describe(
          Detail.ASKED_BY, Hosts.literal(target.host()) == null ? "name" : "address");

      ChannelPipeline pipeline = channel.pipeline();
      handOver(
          () ->
              pipeline.addLast(
                  new SocksReplyEncoder(connection), new RequestReader(connection, channel)));
      if (pipeline.context(decoder) != null) {
        pipeline.remove(decoder);
      }
    }
  }

  private static String name(Socks5CommandType type) {
    return type.equals(Socks5CommandType.BIND)
        ? "BIND"
        : type.equals(Socks5CommandType.UDP_ASSOCIATE)
            ? "UDP ASSOCIATE"
            : Integer.toString(type.byteValue() & 0xff);
  }

  private void expectCommand() {
    expect(new Socks5CommandRequestDecoder(), SocksReplyEncoder.reply(Socks5CommandStatus.FAILURE));
  }

  private void expect(ChannelHandler next, Object itsRefusal) {
    ChannelHandler previous = decoder;
    decoder = next;
    refusal = itsRefusal;
    channel.pipeline().replace(previous, null, next);
  }

  private void unfinished() {
    malformed("its SOCKS5 handshake stopped halfway");
  }

  private void malformed(String reason) {
    refuse(connection.draft(Outcome.MALFORMED, reason));
  }

  private void refuseLogin(Login login) {
    Rejection rejection = login.rejection();
    refuse(
        connection
            .draft(rejection.outcome(), rejection.text())
            .detail(Detail.RULE, rejection.rule())
            .detail(Detail.AUTH, EnumNames.of(login)));
  }

  private void refuse(AttemptDraft draft) {
    if (!refused) {
      refused = true;
      connection.record(draft);
      channel.write(refusal);
      DiscardHandler.closeGracefully(this);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    unfinished();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext ctx) {
    deadline.cancel(false);
    super.handlerRemoved(ctx);
  }
}
