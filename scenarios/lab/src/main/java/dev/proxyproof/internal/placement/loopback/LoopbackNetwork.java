package dev.proxyproof.internal.placement.loopback;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.simulator.dns.Resolver;
import io.netty.channel.Channel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The network of the built-in Ignition stage. Whatever a config names, a socket goes to one of the
 * lab's two loopback listeners, chosen by the address that the name resolves to, as in the sandbox.
 */
public final class LoopbackNetwork implements Placement {

  private final LabCore lab;
  private final Map<Integer, DirectDial> dialsByPort = new ConcurrentHashMap<>();
  private final Channel proxyListener;
  private final Channel directListener;
  private @Nullable Socket current;
  private boolean cut;

  public LoopbackNetwork(LabCore lab) {
    this.lab = lab;
    InetSocketAddress anyPort = new InetSocketAddress(Hosts.LOOPBACK, 0);
    try {
      proxyListener = lab.engine().listen(Ingress.PROXY, anyPort);
      directListener =
          lab.engine()
              .listen(
                  new Ingress.Direct((local, remote) -> dialsByPort.remove(remote.getPort())),
                  anyPort);
    } catch (IOException e) {
      throw new CannotRun(
          "the fetch stage cannot use loopback sockets ("
              + e
              + "); bring the loopback interface up",
          e);
    }
  }

  @Override
  public Coverage coverage() {
    return new Coverage(
        PlacementKind.FETCH_STAGE,
        true,
        List.of("what a machine fetches apart from Ignition's configs, CAs and files"));
  }

  /** Opens the one connection that the stage has at a time. */
  public Socket connect(Endpoint target) throws IOException {
    InetSocketAddress address = resolve(target);
    LabView view = lab.view();
    boolean toProxy =
        lab.scenario().proxy().enabled()
            && address.getPort() == view.proxy().port()
            && view.proxyAddresses().contains(address.getAddress());
    Socket socket = newSocket();
    socket.setTcpNoDelay(true);
    socket.bind(new InetSocketAddress(Hosts.LOOPBACK, 0));
    if (!toProxy) {
      dialsByPort.put(socket.getLocalPort(), lab.resolver(lab.view()).identify(address, List.of()));
    }
    socket.connect((toProxy ? proxyListener : directListener).localAddress());
    return socket;
  }

  public void sendDatagram(Endpoint target) throws IOException {
    lab.engine()
        .recordDatagram(
            lab.resolver(lab.view()).identify(resolve(target), List.of()),
            Hosts.text(Hosts.LOOPBACK));
  }

  /** Whether waiting for an answer from this target is known to be in vain. */
  public boolean isBlackhole(Endpoint target) {
    return !target.equals(lab.view().proxy())
        && lab.scenario().proxy().protocolAt(target) == null
        && lab.scenario().network().treatment(Destination.of(target))
            == NetworkSettings.Direct.BLACKHOLE;
  }

  private InetSocketAddress resolve(Endpoint target) throws IOException {
    InetAddress address = Hosts.literal(target.host());
    if (address == null) {
      List<InetAddress> found =
          lab.resolver(lab.view())
              .lookUp(target.host(), Resolver.Type.ANY, Hosts.text(Hosts.LOOPBACK));
      if (found == null || found.isEmpty()) {
        throw new IOException("lookup " + target.host() + ": no such host");
      }
      address = found.get(0);
    }
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      throw new IOException(
          "dial tcp "
              + target
              + ": connection refused; nothing listens on a machine that is booting");
    }
    return new InetSocketAddress(address, target.port());
  }

  private synchronized Socket newSocket() throws IOException {
    if (cut) {
      throw new IOException("the stage was stopped");
    }
    if (current != null) {
      current.close();
    }
    // NO_PROXY keeps this JVM's own SOCKS settings out of it.
    current = new Socket(Proxy.NO_PROXY);
    return current;
  }

  /** Ends a read that is waiting, and refuses further connections. */
  public synchronized void cut() {
    cut = true;
    try {
      if (current != null) {
        current.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    cut();
    proxyListener.close().awaitUninterruptibly();
    directListener.close().awaitUninterruptibly();
  }
}
