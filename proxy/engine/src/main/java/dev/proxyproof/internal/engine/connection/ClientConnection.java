package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.transport.DiscardHandler;
import dev.proxyproof.internal.engine.transport.HoldingHandler;
import dev.proxyproof.internal.engine.transport.InputEndHandler;
import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.engine.upstream.UpstreamPool;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.Decision;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.Authenticator;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One client connection. It holds what is known of the client, and sees to it that the connection
 * leaves at least one entry in the journal. It is the first handler of its pipeline, and only its
 * event loop touches it.
 */
public final class ClientConnection extends InputEndHandler {
  private enum State {
    /** Its input is held until the {@link ClientLookup} has answered. */
    IDENTIFYING,
    OPEN,
    /** A fault drops all output, as a middlebox would. Requests are still recorded. */
    SILENCED,
    /** The name that it gave is not reachable. That is in the journal, and nothing is sent. */
    BLOCKED,
    /** All that it carried is in the journal. */
    CLOSED
  }

  final ConnectionContext context;
  final Channel channel;
  final Route route;
  final boolean bySocks;
  final String clientAddress;
  final UpstreamPool upstreams;

  /** What each request gets in a tunnel that was opened only to show the block page. */
  Decision.@Nullable RefuseWithReply refusal;

  private final String id;
  private final long opened = System.nanoTime();
  private final List<String> stack;
  private final Map<Detail, String> details = new EnumMap<>(Detail.class);
  private final List<Exchange> exchanges = new ArrayList<>(2);

  /** Null while the client is speaking to the proxy itself. */
  private @Nullable Destination destination;

  private @Nullable TlsHandshake handshake;
  private @Nullable ClientIdentity identity;
  private @Nullable Authenticator authenticator;
  private State state = State.IDENTIFYING;

  /** Whether it must be recorded by itself, if no request comes. */
  private boolean needsEntry = true;

  /** The journal that may still hold one of its entries in a buffer. */
  private @Nullable Journal unflushed;

  private boolean inBatch;
  private boolean sentProbeByte;
  private long lastActive = opened;
  private long bytesIn;
  private long bytesOut;

  private ClientConnection(
      ConnectionContext context,
      Channel channel,
      @Nullable ProxyProtocol protocol,
      @Nullable DirectDial dial) {
    this.context = context;
    this.channel = channel;
    route = dial == null ? Route.PROXY : Route.DIRECT;
    bySocks = protocol == ProxyProtocol.SOCKS5;
    if (bySocks) {
      details.put(Detail.PROXY_PROTOCOL, "socks5");
    }
    clientAddress =
        channel.remoteAddress() instanceof InetSocketAddress remote
            ? Hosts.text(remote.getAddress())
            : "unknown";
    id = context.connections.arrived();
    upstreams = new UpstreamPool(() -> context.upstream, channel.eventLoop());
    stack = dial == null ? List.of() : dial.stack();
    destination = dial == null ? null : dial.destination();
  }

  /** Takes a new connection. It has a protocol if it came to the proxy, and otherwise a dial. */
  public static void accept(
      ConnectionContext context,
      Channel channel,
      @Nullable ProxyProtocol protocol,
      @Nullable DirectDial dial,
      @Nullable ClientLookup lookup) {
    ClientConnection connection = new ClientConnection(context, channel, protocol, dial);
    channel.pipeline().addLast(connection);
    context.connections.add(connection);
    connection.identify(lookup);
  }

  private void identify(@Nullable ClientLookup lookup) {
    identity = lookup == null ? null : new ClientIdentity(lookup, channel);
    CompletionStage<?> found = identity == null ? null : identity.find(channel.eventLoop());
    if (found == null) {
      open();
      return;
    }
    context.connections.usesLookups = true;
    channel.pipeline().addLast(new HoldingHandler(channel));
    found.thenRun(this::open);
  }

  boolean isIdentifying(long openedBefore) {
    return state == State.IDENTIFYING && opened - openedBefore <= 0;
  }

  void stopIdentifying(long openedBefore) {
    if (isIdentifying(openedBefore)) {
      open();
    }
  }

  /** Starts to serve it, or records and blocks it. Only the first call counts. */
  private void open() {
    if (state != State.IDENTIFYING) {
      return;
    }
    state = State.OPEN;

    NetworkSettings.Direct treatment =
        destination == null
            ? NetworkSettings.Direct.OPEN
            : context.settings().network().treatmentOnArrival(destination);
    if (treatment == NetworkSettings.Direct.OPEN) {
      if (!BareConnection.serve(this)) {
        HoldingHandler.resume(channel, new ProtocolSniffer(this));
      }
      return;
    }
    record(blocked());
    if (treatment == NetworkSettings.Direct.BLOCKED) {
      Transport.reset(channel);
    } else {
      HoldingHandler.resume(channel, new DiscardHandler(channel));
    }
  }

  private AttemptDraft blocked() {
    return draft(
        Outcome.BLOCKED,
        context.settings().network().whyBlocked(Objects.requireNonNull(destination)));
  }

  /** Takes the TLS server name as the host, if the dialled address has that name. */
  void name(String serverName) {
    if (destination == null || !destination.aliases().contains(serverName)) {
      return;
    }
    destination = destination.named(serverName);
    NetworkSettings.Direct treatment = context.settings().network().treatment(destination);
    if (route == Route.DIRECT && treatment != NetworkSettings.Direct.OPEN && !isClosed()) {
      record(blocked());
      state = State.BLOCKED;
      if (treatment == NetworkSettings.Direct.BLOCKED) {
        // The TLS handler is in the middle of a record.
        channel.eventLoop().execute(() -> Transport.reset(channel));
      }
    }
  }

  /** The same one for every request, until the proxy's credentials are changed. */
  Authenticator authenticator(ProxySettings.Auth auth) {
    if (authenticator == null || !authenticator.settings().equals(auth)) {
      authenticator = new Authenticator(auth, context.logins);
    }
    return authenticator;
  }

  /** Where the client reached the lab. */
  InetSocketAddress listener() {
    return (InetSocketAddress) channel.localAddress();
  }

  @Nullable Destination destination() {
    return destination;
  }

  @Nullable Endpoint target() {
    return destination == null ? null : destination.target();
  }

  /** The TLS of the present layer: the proxy's own, or the target's. */
  @Nullable TlsHandshake handshake() {
    return handshake;
  }

  /** Whether the proxy reads these requests, as opposed to carrying them or never seeing them. */
  boolean isReadByProxy() {
    return destination == null || (handshake != null && handshake.intercepting);
  }

  boolean isClosed() {
    return state == State.CLOSED || state == State.BLOCKED;
  }

  boolean isSilenced() {
    return state == State.SILENCED || state == State.BLOCKED;
  }

  long bytesIn() {
    return bytesIn;
  }

  long bytesOut() {
    return bytesOut;
  }

  /** A SOCKS client logs in once, before it names its target. */
  void loggedIn(String user) {
    details.put(Detail.USER, user);
  }

  @Nullable String user() {
    return details.get(Detail.USER);
  }

  void enterTunnel(Destination end, @Nullable String user) {
    destination = end;
    handshake = null;
    if (user != null) {
      loggedIn(user);
    }
  }

  /** Adds a detail to each later entry of the connection. */
  void describe(Detail detail, String value) {
    details.put(detail, value);
  }

  void startTls(TlsHandshake begun) {
    handshake = begun;
    expectRequest();
  }

  /** The client has begun something new, which must leave an entry even if it is no request. */
  void expectRequest() {
    needsEntry = true;
  }

  /** What it carried was no attempt to reach a host. */
  void needsNoEntry() {
    needsEntry = false;
  }

  AttemptDraft draft(Attempt.Kind kind) {
    AttemptDraft draft =
        new AttemptDraft(kind, route)
            .destination(destination)
            .clientAddress(clientAddress)
            .connectionId(id)
            .stack(stack);
    details.forEach(draft::detail);
    if (destination != null
        && context.settings().proxy().wpadHosts().contains(destination.target())) {
      // A browser's spare connection there carries no request.
      draft.service(Attempt.PAC_SERVICE);
    }
    if (route == Route.PROXY && !isReadByProxy()) {
      draft.detail(Detail.TUNNELLED, "true");
    }
    if (handshake != null) {
      handshake.describe(draft);
    }
    return draft;
  }

  /** An entry for the connection itself. */
  AttemptDraft draft(Outcome outcome, String reason) {
    return draft(Attempt.Kind.CONNECTION)
        .detail(Detail.PROTOCOL, "tcp")
        .outcome(outcome)
        .reason(reason);
  }

  /** For an attempt whose outcome is known, as it goes into the journal. */
  AttemptDraft withProcess(AttemptDraft draft) {
    if (identity != null) {
      identity.addTo(draft);
    }
    return draft;
  }

  void record(AttemptDraft draft) {
    needsEntry = false;
    if (!isClosed()) {
      context.settings().journal().append(withProcess(draft));
    }
  }

  /** The entry names no host, or one refused CONNECT would count as two attempts. */
  void recordBytesBehindRefusal() {
    record(draft(Outcome.ABORTED, "it sent bytes behind a refused CONNECT, which were dropped"));
  }

  void began(Exchange exchange) {
    needsEntry = false;
    exchanges.add(exchange);
  }

  void ended(Exchange exchange) {
    exchanges.remove(exchange);
  }

  boolean hasUnfinishedExchange(long begunBefore) {
    return exchanges.stream().anyMatch(exchange -> exchange.recorder.isAwaited(begunBefore));
  }

  /** Records whatever began before this time and has no entry yet. */
  void recordPending(long before) {
    exchanges.forEach(exchange -> exchange.recorder.stopAwaiting(before));
    if (needsEntry && state != State.IDENTIFYING && opened - before <= 0) {
      AttemptDraft draft = draft(Outcome.ABORTED, "it carried no request").cause(Cause.SILENT);
      record(handshake == null ? draft : handshake.explainSilence(draft));
    }
  }

  void closeIfIdle(long now) {
    if (now - lastActive > Limits.IDLE.toNanos()) {
      drop(Entry.Ending.IDLE);
    }
  }

  /** Records the end of all that it carries, and only then resets it. */
  void drop(Entry.Ending ending) {
    finish(ending);
    Transport.reset(channel);
  }

  /** Ends all that it carries, and sends nothing from now on. Requests are still recorded. */
  void silence() {
    state = isClosed() ? state : State.SILENCED;
    List.copyOf(exchanges).forEach(exchange -> exchange.end(Entry.Ending.IDLE));
    upstreams.close();
  }

  private void finish(Entry.Ending ending) {
    open();
    if (!isClosed()) {
      RequestReader reader = channel.pipeline().get(RequestReader.class);
      if (needsEntry) {
        recordPending(System.nanoTime());
      }
      for (int i = exchanges.size() - 1; i >= 0; i = Math.min(i, exchanges.size()) - 1) {
        exchanges.get(i).end(ending);
      }
      if (reader != null) {
        reader.recordQueued();
      }
      state = State.CLOSED;
      upstreams.close();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object message) {
    bytesIn += ((ByteBuf) message).readableBytes();
    lastActive = System.nanoTime();
    ctx.fireChannelRead(message);
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    ByteBuf bytes = (ByteBuf) message;
    resetIfUnrecorded();
    if (isSilenced()) {
      bytes.release();
      promise.trySuccess();
      return;
    }
    bytesOut += bytes.readableBytes();
    lastActive = System.nanoTime();
    if (inputEnded() && !sentProbeByte && bytes.readableBytes() > 1) {
      // A client that has left looks like one that half-closed, but answers data with a reset.
      // Sending one byte first makes the rest fail, so the response is not recorded as complete.
      sentProbeByte = true;
      storeEntries();
      ctx.writeAndFlush(bytes.readRetainedSlice(1));
    }
    ctx.write(bytes, promise);
  }

  @Override
  public void flush(ChannelHandlerContext ctx) {
    storeEntries();
    ctx.flush();
  }

  /** Appends an entry that is stored before this connection sends anything more. */
  <E extends Entry> E appendBeforeFlush(Journal journal, Journal.Stamper<E> stamper) {
    unflushed = journal;
    return journal.appendBuffered(stamper);
  }

  /** Appends a closing entry. In a batch, it is stored with the others at the batch's end. */
  void appendClose(Journal journal, Journal.Stamper<Entry.Close> stamper) {
    if (inBatch) {
      appendBeforeFlush(journal, stamper);
    } else {
      journal.append(stamper);
    }
  }

  void flushInBatch() {
    inBatch = true;
    channel.flush();
    inBatch = false;
  }

  void storeEntries() {
    if (unflushed != null) {
      unflushed.flush();
      unflushed = null;
      resetIfUnrecorded();
    }
  }

  /** Nothing is answered that was not recorded. Writes then fail on the closed channel. */
  private void resetIfUnrecorded() {
    if (context.settings().journal().failure() != null) {
      Transport.reset(channel);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    // Handlers first pass on the input that they hold, which may be part of a request.
    open();
    ctx.fireChannelInactive();
    finish(Entry.Ending.ABORTED);
  }
}
