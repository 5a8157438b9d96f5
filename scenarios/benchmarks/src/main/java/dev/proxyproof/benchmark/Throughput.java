package dev.proxyproof.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Warm proxies under load, each alone on core 0 while the others are suspended. */
final class Throughput {
  private static final int ROUNDS = 5;
  private static final int SECONDS = 3;
  private static final int WARM_UP_SECONDS = 6;
  private static final Pattern WRK =
      Pattern.compile("(?s).*99%\\s+([\\d.]+)(us|ms|s)\\b.*Requests/sec:\\s+([\\d.]+).*");

  private final OriginServer site;
  private final Table table;
  private final Samples requests = new Samples("/s");
  private final Samples latency = new Samples("ms");
  private final Samples tunnels = new Samples("/s");
  private final Samples bulk = new Samples("MB/s");

  Throughput(OriginServer site, Table table) {
    this.site = site;
    this.table = table;
  }

  void run() throws Exception {
    Map<Peer, Child> proxies = new EnumMap<>(Peer.class);
    try {
      Child.pin(ProcessHandle.current().pid(), "1");
      for (Peer peer : List.of(Peer.PROXYPROOF, Peer.LITTLEPROXY, Peer.MOCKSERVER, Peer.SQUID)) {
        proxies.put(peer, warm(peer));
      }
      for (int round = 1; round <= ROUNDS; round++) {
        System.err.println("load, round " + round);
        for (Map.Entry<Peer, Child> proxy : proxies.entrySet()) {
          proxy.getValue().signal("CONT");
          measure(proxy.getKey(), proxy.getValue());
          proxy.getValue().signal("STOP");
        }
        measure(Peer.NO_PROXY, site.nginx());
      }
    } finally {
      proxies.values().forEach(Child::close);
      Child.pin(ProcessHandle.current().pid(), "0,1");
    }
    table.add("forwarded requests, 64 connections", requests, Peer.LITTLEPROXY, Peer.NO_PROXY);
    table.add("their 99th percentile", latency, Peer.SQUID);
    table.add("new tunnels, 32 at a time", tunnels, Peer.SQUID, Peer.NO_PROXY);
    table.add("one tunnel, 2 GiB", bulk, Peer.SQUID, Peer.NO_PROXY);
  }

  /** A JVM compiles on both cores, with pauses in which the compiler catches up. */
  private Child warm(Peer peer) throws Exception {
    System.err.println("warming " + peer);
    Child proxy = site.pinned(peer);
    Child.pin(proxy.process.pid(), "0,1");
    for (int i = 0; peer != Peer.SQUID && i < 3; i++) {
      wrk(proxy, WARM_UP_SECONDS);
      tunnels(proxy, WARM_UP_SECONDS / 2);
      bulk(peer, proxy);
      Thread.sleep(1000);
    }
    Child.pin(proxy.process.pid(), "0");
    proxy.signal("STOP");
    return proxy;
  }

  private void measure(Peer peer, Child proxy) throws Exception {
    Matcher result = wrk(proxy, SECONDS);
    double toMillis =
        switch (result.group(2)) {
          case "us" -> 0.001;
          case "ms" -> 1;
          default -> 1000;
        };
    requests.add(peer, Double.parseDouble(result.group(3)));
    latency.add(peer, Double.parseDouble(result.group(1)) * toMillis);
    tunnels.add(peer, tunnels(proxy, SECONDS));
    bulk(peer, proxy).ifPresent(rate -> bulk.add(peer, rate));
  }

  private Matcher wrk(Child proxy, int seconds) throws IOException, InterruptedException {
    Path script =
        Files.writeString(
            site.folder().resolve("absolute.lua"),
            "wrk.path = 'http://%1$s/small'; wrk.headers.Host = '%1$s'".formatted(Wire.ORIGIN));
    String out =
        Child.run(
            "wrk",
            "-t1",
            "-c64",
            "-d" + seconds,
            "--timeout",
            30,
            "--latency",
            "-s",
            script,
            "http://127.0.0.1:" + proxy.port);
    Matcher result = WRK.matcher(out);
    if (!result.matches() || out.contains("Non-2xx") || out.contains("Socket errors")) {
      throw new IOException("wrk saw failures:\n" + out);
    }
    return result;
  }

  private static double tunnels(Child proxy, int seconds) throws Exception {
    LongAdder done = new LongAdder();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    double taken =
        Crowd.seconds(
            32,
            client -> {
              while (System.nanoTime() - end < 0) {
                try (Wire wire = Wire.toOrigin(proxy.port)) {
                  wire.get("/small");
                }
                done.increment();
              }
            });
    return done.doubleValue() / taken;
  }

  /** MockServer holds a whole response in memory, so it has no such rate. */
  private static OptionalDouble bulk(Peer peer, Child proxy) throws Exception {
    if (peer == Peer.MOCKSERVER) {
      return OptionalDouble.empty();
    }
    try (Wire wire = Wire.toOrigin(proxy.port)) {
      return OptionalDouble.of(
          OriginServer.LARGE / 1e6 / Crowd.seconds(1, client -> wire.get("/large")));
    }
  }
}
