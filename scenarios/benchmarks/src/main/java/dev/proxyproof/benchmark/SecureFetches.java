package dev.proxyproof.benchmark;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** curl against simulated hosts over HTTPS, and against nginx with no proxy. Nothing is pinned. */
final class SecureFetches {
  static final String HOST = "site.test";

  private static final int ROUNDS = 5;
  private static final int FETCHES = 300;
  private static final int WARM_UP_ROUNDS = 8;

  private final OriginServer site;
  private final Table table;

  SecureFetches(OriginServer site, Table table) {
    this.site = site;
    this.table = table;
  }

  void run() throws IOException, InterruptedException {
    Samples fetches = new Samples("/s");
    Samples download = new Samples("MB/s");
    Map<Peer, Child> proxies = new EnumMap<>(Peer.class);
    try {
      Child.pin(site.nginx().process.pid(), "0,1");
      for (Peer peer : List.of(Peer.PROXYPROOF, Peer.WIREMOCK, Peer.MOCKSERVER)) {
        System.err.println("warming " + peer);
        Child proxy = site.started(peer, "0,1");
        proxies.put(peer, proxy);
        for (int i = 0; i < WARM_UP_ROUNDS; i++) {
          fetches(through(proxy), HOST);
          if (peer == Peer.PROXYPROOF) {
            download(through(proxy), StartUp.BUCKET);
          }
        }
        proxy.signal("STOP");
      }
      String nginx = "127.0.0.1:" + OriginServer.SECURE_ORIGIN;
      for (int round = 1; round <= ROUNDS; round++) {
        System.err.println("https, round " + round);
        for (Map.Entry<Peer, Child> each : proxies.entrySet()) {
          Child proxy = each.getValue();
          proxy.signal("CONT");
          fetches.add(each.getKey(), fetches(through(proxy), HOST));
          if (each.getKey() == Peer.PROXYPROOF) {
            download.add(Peer.PROXYPROOF, download(through(proxy), StartUp.BUCKET));
          }
          proxy.signal("STOP");
        }
        fetches.add(Peer.NO_PROXY, fetches("", nginx));
        download.add(Peer.NO_PROXY, download("", nginx));
      }
    } finally {
      proxies.values().forEach(Child::close);
      Child.pin(site.nginx().process.pid(), "1");
    }
    table.add(
        "new HTTPS fetches from a simulated host",
        fetches,
        Peer.WIREMOCK,
        Peer.MOCKSERVER,
        Peer.NO_PROXY);
    table.add("HTTPS download from S3, 512 MiB", download, Peer.NO_PROXY);
  }

  private static String through(Child proxy) {
    return "http://127.0.0.1:" + proxy.port;
  }

  /** One after the other, each with a connection and a whole handshake of its own. */
  private static double fetches(String proxy, String host)
      throws IOException, InterruptedException {
    String urls = "https://" + host + "/small?[1-" + FETCHES + "]";
    return FETCHES / seconds(proxy, urls, FETCHES, OriginServer.SMALL.length());
  }

  private static double download(String proxy, String host)
      throws IOException, InterruptedException {
    return OriginServer.MEDIUM
        / 1e6
        / seconds(proxy, "https://" + host + "/medium", 1, OriginServer.MEDIUM);
  }

  private static double seconds(String proxy, String urls, int count, long bytes)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    String results =
        Child.run(
            "curl",
            "-sSk",
            "--http1.1",
            "--no-sessionid",
            "-H",
            "Connection: close",
            "--proxy",
            proxy,
            "-o",
            "/dev/null",
            "-w",
            "%{http_code} %{num_connects} %{size_download},",
            urls);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!results.equals(("200 1 " + bytes + ",").repeat(count))) {
      throw new IOException("curl did not get each file on a new connection: " + results);
    }
    return seconds;
  }
}
