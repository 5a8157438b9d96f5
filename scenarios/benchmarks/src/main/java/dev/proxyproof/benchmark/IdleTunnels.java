package dev.proxyproof.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The resident memory of a fresh proxy that holds 5,000 quiet tunnels, which must all still work.
 */
final class IdleTunnels {
  private final OriginServer site;
  private final Table table;

  IdleTunnels(OriginServer site, Table table) {
    this.site = site;
    this.table = table;
  }

  void run() throws IOException, InterruptedException {
    Samples memory = new Samples("MiB");
    for (int round = 1; round <= 3; round++) {
      System.err.println("idle tunnels, round " + round);
      for (Peer peer : List.of(Peer.PROXYPROOF, Peer.LITTLEPROXY, Peer.SQUID)) {
        try (Child proxy = site.pinned(peer)) {
          memory.add(peer, hold(proxy));
        }
      }
    }
    table.add("5,000 idle tunnels", memory, Peer.SQUID);
  }

  private static double hold(Child proxy) throws IOException, InterruptedException {
    List<Wire> tunnels = new ArrayList<>();
    try {
      while (tunnels.size() < 5000) {
        tunnels.add(new Wire(proxy.port).tunnel(Wire.ORIGIN));
      }
      Thread.sleep(3000);
      double resident = proxy.residentMib();
      for (Wire tunnel : tunnels) {
        tunnel.get("/small");
      }
      return resident;
    } finally {
      for (Wire tunnel : tunnels) {
        tunnel.close();
      }
    }
  }
}
