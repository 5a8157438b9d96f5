package dev.proxyproof.internal.engine;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.engine.connection.ClientConnection;
import dev.proxyproof.internal.engine.connection.ConnectionContext;
import dev.proxyproof.internal.engine.connection.ConnectionRegistry;
import dev.proxyproof.internal.engine.connection.EngineSettings;
import dev.proxyproof.internal.engine.connection.TlsHandshake;
import dev.proxyproof.internal.engine.transport.AcceptBatch;
import dev.proxyproof.internal.engine.transport.AcceptPause;
import dev.proxyproof.internal.engine.transport.EventLoops;
import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.engine.transport.Workers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.UpstreamTap;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.tls.Authority;
import dev.proxyproof.journal.Outcome;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.util.concurrent.Ticker;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What other modules see of the engine. It owns the threads and the listeners. */
public final class Engine implements AutoCloseable {

  private static final int LOOPS =
      Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
  private final EventLoopGroup group;
  private final Workers workers;
  private final Set<Channel> listeners = ConcurrentHashMap.newKeySet();
  private final Set<Integer> ownPorts = ConcurrentHashMap.newKeySet();
  private final ConnectionRegistry connections;
  private final AtomicLong failedAccepts = new AtomicLong();
  private final ConnectionContext context;

  /** Makes the event loops. It listens nowhere until {@link #listen} is called. */
  public Engine(EngineSettings settings) {
    this(settings, Ticker.systemTicker());
  }

  /** Time limits run on this clock, which a test can move ahead. */
  Engine(EngineSettings settings, Ticker clock) {
    threads.add(Preload.await());
    group = new EventLoops(LOOPS, threads("loop"), clock);
    workers = new Workers(threads("worker"));
    connections = new ConnectionRegistry(group);
    context = new ConnectionContext(settings, connections, workers, ownPorts);
  }

  /** Applies to requests from now on. Fault counts start again unless faults were only added. */
  public void configure(EngineSettings next) {
    context.configure(next, false);
  }

  /** Like {@link #configure}, and fault counts start again. */
  public void restart(EngineSettings next) {
    context.configure(next, true);
  }

  /** Shows the tap each request that goes to a real upstream from now on. */
  public void tap(UpstreamTap tap) {
    context.tap(tap);
  }

  /** Passes each request through this on its way to a simulator, on the simulator's thread. */
  public void observe(UnaryOperator<Request> observer) {
    context.observe(observer);
  }

  /** Listens on an address of this network namespace. Closing the result stops it. */
  public Channel listen(Ingress ingress, InetSocketAddress address) throws IOException {
    Channel listener = listen(ingress, Transport.listener(address.getAddress()), address);
    int port = ((InetSocketAddress) listener.localAddress()).getPort();
    ownPorts.add(port);
    listener.closeFuture().addListener(closed -> ownPorts.remove(port));
    return listener;
  }

  /**
   * Listens with an unregistered epoll channel that a placement made, as from a descriptor of
   * another namespace, and binds it unless the address is null.
   */
  public Channel listen(Ingress ingress, ServerChannel channel, @Nullable InetSocketAddress address)
      throws IOException {
    ChannelFactory<ServerChannel> given = () -> channel;
    ServerBootstrap bootstrap =
        new ServerBootstrap()
            .group(group)
            .channelFactory(given)
            .option(ChannelOption.SO_BACKLOG, Limits.BACKLOG)
            .option(ChannelOption.RECVBUF_ALLOCATOR, new AcceptBatch())
            .handler(new AcceptPause(failedAccepts::incrementAndGet))
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel client) {
                    accept(ingress, client);
                  }
                });
    Transport.await(address == null ? bootstrap.register() : bootstrap.bind(address));
    listeners.add(channel);
    channel.closeFuture().addListener(closed -> listeners.remove(channel));
    return channel;
  }

  private void accept(Ingress ingress, Channel client) {
    DirectDial dial = null;
    ProxyProtocol protocol =
        ingress instanceof Ingress.Socks ? ProxyProtocol.SOCKS5 : ProxyProtocol.HTTP;
    if (ingress instanceof Ingress.Direct direct) {
      InetSocketAddress local = (InetSocketAddress) client.localAddress();
      dial = direct.destinations().identify(local, (InetSocketAddress) client.remoteAddress());
      if (dial == null) {
        client.close();
        return;
      }
      protocol = context.settings().proxyAt(dial.destination());
    }
    ClientConnection.accept(
        context, client, protocol, protocol == null ? dial : null, ingress.lookup());
  }

  /** Makes the CA and loads TLS on another thread, for a run that is likely to need them. */
  public void prepareTls() {
    Authority issuer = context.settings().authorities().lab();
    workers.offLoop(group.next(), () -> TlsHandshake.warmUp(issuer));
  }

  /** Keeps the proxy from dialling this port of the lab's own machine, whatever is listed. */
  public void forbidPort(int port) {
    ownPorts.add(port);
  }

  /** For a placement's datagram and DNS channels. These are epoll loops wherever epoll loads. */
  public EventLoopGroup group() {
    return group;
  }

  /** Records a datagram that was sent directly. It is not delivered. */
  public void recordDatagram(DirectDial dial, @Nullable String clientAddress) {
    AttemptDraft draft = dial.draft("udp", Outcome.BLOCKED, "the lab delivers no datagrams");
    context.settings().journal().append(draft.clientAddress(clientAddress));
    connections.arrived();
  }

  /**
   * Returns once all that clients have sent so far is in the journal, on any channel of {@link
   * #group}: it takes waiting connections and records those that are silent or still unanswered. A
   * response that a client has received in full has its close entry. If the listeners cannot
   * accept, the journal says so, which fails the verdict.
   */
  public void drain() {
    long failed = failedAccepts.get();
    listeners.forEach(AcceptPause::resume);
    connections.drain();
    if (failedAccepts.get() != failed) {
      Journal journal = context.settings().journal();
      journal.problem(
          Entry.Event.JOURNAL_INCOMPLETE,
          "the lab was out of file descriptors, so it could not record the connections that were waiting",
          "raise its limit (ulimit -n) or open fewer connections at once, and run again");
    }
  }

  /** Drains, then closes every connection and records how each ended. The listeners stay. */
  public void cutConnections() {
    drain();
    connections.stop();
  }

  @Override
  public void close() {
    if (group.isShuttingDown()) {
      return;
    }
    List.copyOf(listeners).forEach(listener -> listener.close().awaitUninterruptibly());
    connections.stop();
    workers.stop();
    group.shutdownGracefully(0, 5, TimeUnit.SECONDS);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(5);
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  ConnectionRegistry connections() {
    return connections;
  }

  Workers workers() {
    return workers;
  }

  private ThreadFactory threads(String role) {
    return task -> {
      threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
      Thread thread = new LabThread(role, task);
      threads.add(thread);
      return thread;
    };
  }
}
