package dev.proxyproof.internal.simulator.dns;

import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.net.Hosts;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramChannel;
import io.netty.handler.codec.dns.DatagramDnsQuery;
import io.netty.handler.codec.dns.DatagramDnsQueryDecoder;
import io.netty.handler.codec.dns.DatagramDnsResponse;
import io.netty.handler.codec.dns.DatagramDnsResponseEncoder;
import io.netty.handler.codec.dns.DefaultDnsRawRecord;
import io.netty.handler.codec.dns.DefaultDnsResponse;
import io.netty.handler.codec.dns.DnsOpCode;
import io.netty.handler.codec.dns.DnsQuery;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsResponse;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.handler.codec.dns.TcpDnsQueryDecoder;
import io.netty.handler.codec.dns.TcpDnsResponseEncoder;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Speaks DNS for a {@link Resolver}, on one datagram channel or one accepted connection. */
public final class DnsServer extends SimpleChannelInboundHandler<DnsQuery> {
  /** What every client accepts over UDP (RFC 1035, section 4.2.1). */
  private static final int MAX_DATAGRAM = 512;

  private static final int MAX_MESSAGE = 65_535;

  private static final int IDLE_SECONDS = 30;

  private final Supplier<Resolver> resolver;

  private final Askers askers;

  /** Finds the process that sent a query, while it waits for the answer. */
  @FunctionalInterface
  public interface Askers {
    Askers UNKNOWN = (name, socket) -> null;

    @Nullable ClientProcess find(String name, InetSocketAddress socket);
  }

  private DnsServer(Supplier<Resolver> resolver, Askers askers) {
    this.askers = askers;
    this.resolver = resolver;
  }

  public static void serveDatagrams(Channel channel, Supplier<Resolver> resolver, Askers askers) {
    channel
        .pipeline()
        .addLast(
            new DatagramDnsQueryDecoder(),
            new DatagramDnsResponseEncoder(),
            new DnsServer(resolver, askers));
  }

  public static void serveStream(Channel channel, Supplier<Resolver> resolver) {
    channel
        .pipeline()
        .addLast(
            new ReadTimeoutHandler(IDLE_SECONDS),
            new TcpDnsQueryDecoder(),
            new TcpDnsResponseEncoder(),
            new DnsServer(resolver, Askers.UNKNOWN));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, DnsQuery query) {
    if (!context.channel().isWritable()) {
      // The client asks faster than it reads. It will ask again.
      return;
    }
    DnsResponse response;
    SocketAddress client = context.channel().remoteAddress();
    if (query instanceof DatagramDnsQuery datagram) {
      client = datagram.sender();
      response = new DatagramDnsResponse(datagram.recipient(), datagram.sender(), query.id());
    } else {
      response = new DefaultDnsResponse(query.id());
    }
    response
        .setOpCode(query.opCode())
        .setRecursionDesired(query.isRecursionDesired())
        .setRecursionAvailable(true);
    if (!query.opCode().equals(DnsOpCode.QUERY)) {
      response.setCode(DnsResponseCode.NOTIMP);
    } else if (query.count(DnsSection.QUESTION) != 1) {
      response.setCode(DnsResponseCode.FORMERR);
    } else {
      answer(
          query.recordAt(DnsSection.QUESTION),
          client instanceof InetSocketAddress inet ? inet : null,
          response);
    }
    context.writeAndFlush(response);
  }

  private void answer(
      DnsRecord question, @Nullable InetSocketAddress client, DnsResponse response) {
    response.addRecord(DnsSection.QUESTION, question);
    Resolver current = resolver.get();
    List<DnsAnswer> answers =
        current.answer(
            question.name(),
            question.type(),
            client == null ? null : Hosts.text(client.getAddress()),
            name -> client == null ? null : askers.find(name, client));
    if (!current.isRecording()) {
      response.setCode(DnsResponseCode.SERVFAIL);
    } else if (answers == null) {
      response.setCode(DnsResponseCode.NXDOMAIN);
    } else if (size(question, answers)
        > (response instanceof DatagramDnsResponse ? MAX_DATAGRAM : MAX_MESSAGE)) {
      response.setTruncated(true);
    } else {
      answers.forEach(each -> response.addRecord(DnsSection.ANSWER, record(question, each)));
    }
  }

  private static int size(DnsRecord question, List<DnsAnswer> answers) {
    return 12 + question.name().length() + 1 + 4 + answers.stream().mapToInt(DnsAnswer::size).sum();
  }

  /** It may not be cached, as the scenario can change while a client runs. */
  private static DnsRecord record(DnsRecord question, DnsAnswer answer) {
    // Some clients want their question's own spelling back.
    String owner =
        Hosts.normalize(question.name()).equals(answer.owner()) ? question.name() : answer.owner();
    return new DefaultDnsRawRecord(owner, answer.type(), 0, Unpooled.wrappedBuffer(answer.data()));
  }

  /** What is not DNS gets no answer. All clients share the datagram channel, so it stays open. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(context.channel() instanceof DatagramChannel)) {
      context.close();
    }
  }
}
