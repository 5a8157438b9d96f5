package dev.proxyproof.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.engine.connection.EngineSettings;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.policy.FaultRule;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.tls.Authorities;
import dev.proxyproof.internal.tls.Authority;
import io.netty.util.concurrent.EventExecutor;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * An engine on loopback with both kinds of listener, a journal in memory, and a simulator at
 * sim.test.
 */
final class Bench implements AutoCloseable {
  static final Authorities AUTHORITIES = Authorities.create();

  public record Settings(
      @Key(value = "", otherwise = "{}") NetworkSettings network,
      @Key(value = "", otherwise = "{}") ProxySettings proxy,
      @Key("") List<FaultRule> faults) {}

  interface Simulator {
    Response answer(Request request) throws IOException, InterruptedException;
  }

  final Engine engine;
  final int port;
  final List<Entry> entries = new CopyOnWriteArrayList<>();
  volatile Simulator simulator = Bench::echo;
  volatile ServerUrl forward;
  final Journal journal = new Journal();
  private final SkippingClock clock = new SkippingClock();

  Bench(String yaml) throws IOException {
    journal.subscribe(entries::add);
    journal.subscribe(entry -> journal.notifyAll());
    engine = new Engine(settings(yaml), clock);
    port = listen(Ingress.PROXY);
  }

  EngineSettings settings(String yaml) {
    Settings bound = Binder.bind(yaml, Settings.class);
    Service service =
        new Service() {
          @Override
          public String name() {
            return "sim";
          }

          @Override
          public boolean serves(Endpoint target) {
            return target.host().equals("sim.test") || Hosts.isMetadata(target.host());
          }

          @Override
          public boolean speaksHttp2() {
            return true;
          }

          @Override
          public ServerUrl forward(Endpoint target) {
            return forward;
          }

          @Override
          public Response handle(Request request) throws IOException, InterruptedException {
            return simulator.answer(request);
          }
        };
    return new EngineSettings(
        journal,
        bound.network(),
        bound.proxy(),
        bound.faults(),
        List.of(service),
        AUTHORITIES,
        List.of("127.0.0.1"),
        address -> bound.network().zone().namesOf(Hosts.text(address)),
        text -> text);
  }

  private static Response echo(Request request) throws IOException {
    if (request.path().equals("/ws")) {
      return Response.webSocketEcho();
    }
    String body = new String(request.body().readAllBytes(), UTF_8);
    return Response.text(200, (request.method() + " " + request.path() + " " + body).strip());
  }

  int listen(Ingress ingress) throws IOException {
    InetSocketAddress any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    return ((InetSocketAddress) engine.listen(ingress, any).localAddress()).getPort();
  }

  Wire proxy() throws IOException {
    return new Wire(port);
  }

  /** A connection through a direct listener, as a placement would have captured it. */
  Wire direct(String host, int targetPort) throws IOException {
    return new Wire(directPort(host, targetPort));
  }

  int directPort(String host, int targetPort) throws IOException {
    DirectDial dial = new DirectDial(new Endpoint(host, targetPort), "198.18.1.0", List.of());
    return listen(new Ingress.Direct((local, remote) -> dial));
  }

  /** An open tunnel. */
  Wire tunnel(String authority) throws IOException {
    Wire wire =
        proxy().send("CONNECT " + authority + " HTTP/1.1\r\nHost: " + authority + "\r\n\r\n");
    assertThat(wire.head()).startsWith("HTTP/1.1 200 ");
    return wire;
  }

  /** Moves the engine's clock on, and returns once all that fell due has run. */
  void skip(Duration time) {
    clock.skip(time);
    for (EventExecutor loop : engine.group()) {
      // Only a task that the loop itself schedules queues behind its timers.
      loop.submit(() -> loop.schedule(() -> {}, 0, TimeUnit.SECONDS))
          .syncUninterruptibly()
          .getNow()
          .syncUninterruptibly();
    }
  }

  /**
   * Drains, and runs the action as soon as the drain pauses for something unfinished.
   *
   * @return whether it paused
   */
  boolean drainAndOnceItWaits(Closeable action) throws Exception {
    Thread drain = new Thread(engine::drain);
    drain.start();
    // Its waits for the event loops have no time limit, so only a pause is a timed wait.
    boolean paused = false;
    while (drain.isAlive() && !paused) {
      paused = drain.getState() == Thread.State.TIMED_WAITING;
      Thread.onSpinWait();
    }
    if (paused) {
      action.close();
    }
    drain.join();
    return paused;
  }

  /** The attempts so far, without a drain. */
  List<Attempt> attempts() {
    return all(Attempt.class);
  }

  <T> List<T> all(Class<T> kind) {
    return entries.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Waits for the nth entry of a kind, from 0. */
  <T> T await(Class<T> kind, int index) throws InterruptedException {
    synchronized (journal) {
      while (all(kind).size() <= index) {
        journal.wait();
      }
    }
    return all(kind).get(index);
  }

  static SSLContext trusting(Authority... authorities) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (Authority authority : authorities) {
      store.setCertificateEntry("ca" + store.size(), authority.certificate());
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  @Override
  public void close() {
    engine.close();
  }
}
