package dev.proxyproof.internal.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.journal.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One address of a time server under {@code network.time}. It speaks NTP (RFC 5905) as a server.
 */
public final class TimeListener extends SimpleChannelInboundHandler<DatagramPacket> {
  private static final int LENGTH = 48;
  private static final int CLIENT = 3;
  private static final int SERVER = 4;
  private static final int VERSION_BITS = 0b0011_1000;
  private static final int POLL_AT = 2;
  private static final int TRANSMIT_TIME_AT = 40;
  private static final long SECONDS_FROM_1900_TO_1970 = 2_208_988_800L;

  private final LabCore lab;
  private final Supplier<DirectDial> dial;

  private TimeListener(LabCore lab, Supplier<DirectDial> dial) {
    this.lab = lab;
    this.dial = dial;
  }

  /** The addresses of the scenario's time servers, each with the first host that has it. */
  public static Map<InetAddress, String> addresses(LabCore lab, LabView from) {
    Map<InetAddress, String> hosts = new LinkedHashMap<>();
    for (String host : lab.scenario().network().time()) {
      InetAddress literal = Hosts.literal(host);
      (literal == null ? lab.resolver(from).addressesOf(host) : List.of(literal))
          .forEach(address -> hosts.putIfAbsent(address, host));
    }
    return hosts;
  }

  /** Answers on a socket that is bound already, or else on this address. */
  public static Channel start(
      LabCore lab, Channel channel, @Nullable InetSocketAddress address, Supplier<DirectDial> dial)
      throws IOException {
    channel.pipeline().addLast(new TimeListener(lab, dial));
    Transport.await(lab.engine().group().register(channel));
    return address == null ? channel : Transport.await(channel.bind(address));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
    long received = now();
    ByteBuf request = packet.content();
    boolean valid =
        request.readableBytes() >= LENGTH
            && (request.getByte(0) & 0b111) == CLIENT
            && (request.getByte(0) & VERSION_BITS) != 0;
    AttemptDraft draft =
        valid
            ? dial.get()
                .draft("udp", Outcome.SERVED, "it was told the time")
                .service(Attempt.TIME_SERVICE)
            : dial.get().draft("udp", Outcome.BLOCKED, "it is no NTP client's request");
    Journal journal = lab.journal();
    journal.append(draft.clientAddress(Hosts.text(packet.sender().getAddress())));
    if (valid && journal.failure() == null && context.channel().isWritable()) {
      ByteBuf reply =
          context
              .alloc()
              .buffer(LENGTH)
              .writeByte((request.getByte(0) & VERSION_BITS) | SERVER)
              .writeByte(1) // Stratum: a clock of its own.
              .writeByte(request.getByte(POLL_AT))
              .writeByte(-20) // Precision: 2^-20 s.
              .writeLong(0) // Root delay and dispersion.
              .writeBytes("LOCL".getBytes(UTF_8))
              .writeLong(received) // When the clock was last set.
              .writeLong(request.getLong(TRANSMIT_TIME_AT))
              .writeLong(received)
              .writeLong(now());
      context.writeAndFlush(new DatagramPacket(reply, packet.sender()));
    }
  }

  /** Seconds since 1900, with 32 bits of fraction. */
  private static long now() {
    Instant now = Instant.now();
    return (now.getEpochSecond() + SECONDS_FROM_1900_TO_1970) << 32
        | ((long) now.getNano() << 32) / 1_000_000_000;
  }

  /** All clients share the channel, so it stays open. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    System.getLogger("dev.proxyproof").log(System.Logger.Level.DEBUG, "no time was sent", cause);
  }
}
