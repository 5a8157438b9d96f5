package dev.proxyproof.internal.sandbox;

import dev.proxyproof.internal.capture.Dials;
import dev.proxyproof.internal.proxy.Dial;
import dev.proxyproof.internal.proxy.Door;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Proves, before a workload starts, that its packets reach the lab and that the lab takes them. */
final class Canary implements Door.Destinations {
  private static final int PATIENCE_SECONDS = 10;

  private final Dials dials;
  private final CountDownLatch caught = new CountDownLatch(1);

  Canary(Dials dials) {
    this.dials = dials;
  }

  /** The first connection is the canary's, as no workload runs until it has come. */
  @Override
  public @Nullable Dial identify(InetSocketAddress local, InetSocketAddress remote) {
    if (caught.getCount() == 0) {
      return dials.identify(local, remote);
    }
    caught.countDown();
    return null;
  }

  /** A refusal from the workload's side has come by its default route. It borrows DNS's port. */
  static void crossCable(Network network) throws IOException {
    Socket socket = network.sockets.open(true);
    try {
      socket.bind(Network.at(Network.DNS, 53));
      socket.connect(Network.at(Network.WORKLOAD, 9));
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
      while (System.nanoTime() - deadline < 0) {
        socket.finishConnect();
        LockSupport.parkNanos(200_000);
      }
    } catch (ConnectException refused) {
      return;
    } finally {
      socket.close();
    }
    throw new IOException("no packet came back from the workload's network");
  }

  void dial(Network network, int port) throws IOException, InterruptedException {
    Socket socket = network.sockets.open(true);
    try {
      socket.connect(Network.at(Network.GATEWAY, port));
      if (!caught.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException("a test connection to port " + port + " was not captured");
      }
    } finally {
      socket.close();
    }
  }
}
