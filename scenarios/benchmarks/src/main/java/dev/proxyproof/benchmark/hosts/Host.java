package dev.proxyproof.benchmark.hosts;

import dev.proxyproof.benchmark.Wire;
import java.io.IOException;

/** Serves with one proxy until its input ends, and then times a further one. */
abstract class Host {
  /** Starts a proxy, on this port if it lets one be chosen, and gives the port. */
  abstract int start(int port) throws IOException;

  abstract void stop();

  final void run(String[] arguments) throws IOException {
    int port = start(Integer.parseInt(arguments[0]));
    System.out.print("port ");
    System.out.println(port);
    System.in.readAllBytes();
    // This also loads the client, whose cost is not the proxy's.
    fetchAndStop(port);
    long began = System.nanoTime();
    fetchAndStop(start(0));
    double millis = (System.nanoTime() - began) / 1e6;
    System.out.println("further " + millis);
  }

  private void fetchAndStop(int port) throws IOException {
    try (Wire wire = new Wire(port)) {
      wire.forwarded();
    }
    stop();
  }
}
