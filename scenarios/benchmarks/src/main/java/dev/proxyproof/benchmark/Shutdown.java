package dev.proxyproof.benchmark;

import java.io.IOException;
import java.io.OutputStream;

/** The time that {@code serve --out} takes to write its reports after much traffic. */
final class Shutdown {
  private static final int CLIENTS = 17;

  /** Each leaves two entries. */
  private static final int REQUESTS_EACH = 10_000;

  private final OriginServer site;
  private final Table table;

  Shutdown(OriginServer site, Table table) {
    this.site = site;
    this.table = table;
  }

  void run() throws Exception {
    Samples seconds = new Samples("s");
    for (int round = 1; round <= 3; round++) {
      System.err.println("stopping, round " + round);
      try (Child lab = site.started(Peer.PROXYPROOF, "0,1")) {
        Crowd.seconds(
            CLIENTS,
            client -> {
              try (Wire wire = new Wire(lab.port)) {
                for (int i = 0; i < REQUESTS_EACH; i++) {
                  wire.forwarded();
                }
              }
            });
        long start = System.nanoTime();
        lab.signal("TERM");
        lab.process.getInputStream().transferTo(OutputStream.nullOutputStream());
        if (lab.process.waitFor() != 0) {
          throw new IOException("the lab failed as it stopped");
        }
        seconds.add(Peer.PROXYPROOF, (System.nanoTime() - start) / 1e9);
      }
    }
    table.add("`serve --out`, from SIGTERM to exit, 340,000 entries", seconds);
  }
}
