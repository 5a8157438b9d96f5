package dev.proxyproof.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results, as Markdown. */
final class Table {
  private final List<String> rows = new ArrayList<>();

  /** Adds a row, with the ratios to these peers. */
  void add(String work, Samples samples, Peer... against) {
    String peers =
        samples.peers().stream()
            .filter(peer -> peer != Peer.PROXYPROOF)
            .map(peer -> peer + " " + samples.text(peer))
            .collect(Collectors.joining("; "));
    String ratios =
        Stream.of(against)
            .map(peer -> String.format(Locale.ROOT, "%.2f × %s", samples.ratio(peer), peer))
            .collect(Collectors.joining("; "));
    rows.add("| " + String.join(" | ", work, samples.text(Peer.PROXYPROOF), peers, ratios) + " |");
  }

  void print() {
    System.out.println("| Work | proxyproof | Peers | Ratio |\n|---|---|---|---|");
    rows.forEach(System.out::println);
  }
}
