package dev.proxyproof.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Measures proxyproof beside its peers, and prints the table of docs/reference/performance.md. */
public final class Benchmark {
  private static final List<String> WORKS =
      List.of("start", "load", "https", "stop", "idle", "size");

  private Benchmark() {}

  /** Takes the names of the works to run, or none for all. */
  public static void main(String[] arguments) throws Exception {
    List<String> chosen = arguments.length == 0 ? WORKS : List.of(arguments);
    if (!WORKS.containsAll(chosen) && !chosen.equals(List.of("soak"))) {
      System.err.println("usage: run [start] [load] [https] [stop] [idle] [size], or: run soak");
      System.exit(2);
    }
    Table table = new Table();
    try (OriginServer site = new OriginServer()) {
      if (chosen.contains("soak")) {
        new Soak(site).run();
        return;
      }
      if (chosen.contains("start")) {
        new StartUp(site, table).run();
      }
      if (chosen.contains("load")) {
        new Throughput(site, table).run();
      }
      if (chosen.contains("https")) {
        new SecureFetches(site, table).run();
      }
      if (chosen.contains("stop")) {
        new Shutdown(site, table).run();
      }
      if (chosen.contains("idle")) {
        new IdleTunnels(site, table).run();
      }
      if (chosen.contains("size")) {
        Samples megabytes = new Samples("MB");
        megabytes.add(Peer.PROXYPROOF, Files.size(OriginServer.JAR) / 1e6);
        megabytes.add(
            Peer.WIREMOCK, Files.size(Path.of(OriginServer.jars("wiremock").get(0))) / 1e6);
        table.add("the jar", megabytes, Peer.WIREMOCK);
      }
    }
    table.print();
  }
}
