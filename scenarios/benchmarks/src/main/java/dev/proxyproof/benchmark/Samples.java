package dev.proxyproof.benchmark;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One figure, measured for each peer in several rounds. */
final class Samples {
  private final String unit;
  private final Map<Peer, List<Double>> values = new EnumMap<>(Peer.class);

  Samples(String unit) {
    this.unit = unit;
  }

  void add(Peer peer, double value) {
    values.computeIfAbsent(peer, absent -> new ArrayList<>()).add(value);
    System.err.println("  " + peer + " " + number(value) + " " + unit);
  }

  /** These figures, with another work's figures for a peer that cannot do this one. */
  Samples beside(Samples other, Peer peer) {
    values.put(peer, other.sorted(peer));
    return this;
  }

  double median(Peer peer) {
    List<Double> sorted = sorted(peer);
    return sorted.get(sorted.size() / 2);
  }

  double ratio(Peer peer) {
    return median(Peer.PROXYPROOF) / median(peer);
  }

  Set<Peer> peers() {
    return values.keySet();
  }

  String text(Peer peer) {
    List<Double> sorted = sorted(peer);
    String range = " (" + number(sorted.get(0)) + "–" + number(sorted.get(sorted.size() - 1)) + ")";
    return number(median(peer)) + " " + unit + (sorted.size() > 1 ? range : "");
  }

  private List<Double> sorted(Peer peer) {
    return Objects.requireNonNull(values.get(peer)).stream().sorted().toList();
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 30 ? "%.1f" : "%,.0f", value);
  }
}
