package dev.proxyproof.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The results, as Markdown. */
final class Table {
  private final List<String> rows = new ArrayList<>();

  void atMost(String work, Samples samples, Peer peer, double ratio) {
    add(work, samples, peer, "≤ " + ratio + " ×", samples.ratio(peer) <= ratio);
  }

  void atLeast(String work, Samples samples, Peer peer, double ratio) {
    add(work, samples, peer, "≥ " + ratio + " ×", samples.ratio(peer) >= ratio);
  }

  void add(String work, Samples samples, Peer against, String target, boolean met) {
    String peers =
        samples.peers().stream()
            .filter(peer -> peer != Peer.PROXYPROOF)
            .map(peer -> peer + " " + samples.text(peer))
            .collect(Collectors.joining("; "));
    rows.add(
        String.format(
            Locale.ROOT,
            "| %s | %s | %s | %.2f × %s | %s, %s |",
            work,
            samples.text(Peer.PROXYPROOF),
            peers,
            samples.ratio(against),
            against,
            target,
            met ? "met" : "**missed**"));
  }

  void print() {
    System.out.println("| Work | proxyproof | Peers | Ratio | Target |\n|---|---|---|---|---|");
    rows.forEach(System.out::println);
  }
}
