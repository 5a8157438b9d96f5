package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** One journal of an embedded lab, from a reset to the next. It is kept in memory. */
final class Round {
  private final Journal journal = new Journal();
  private final List<Entry> entries = new ArrayList<>();
  private volatile Map<String, String> settings = Map.of();

  /**
   * The start entry is written now, since traffic may come as soon as the engine has the journal.
   */
  Round(String placement, boolean capturing, List<String> blindSpots) {
    journal.subscribe(entries::add);
    journal.append(
        (seq, time) -> new Entry.Start(seq, time, placement, capturing, blindSpots, Map.of()));
  }

  Journal journal() {
    return journal;
  }

  /** What the workload is given from now on; remedies go by the latest. */
  void settings(Map<String, String> value) {
    settings = value;
  }

  Snapshot snapshot(Scenario scenario) {
    List<Entry> copy;
    synchronized (journal) {
      copy = new ArrayList<>(entries);
    }
    Entry.Start start = (Entry.Start) copy.get(0);
    copy.set(
        0,
        new Entry.Start(
            start.seq(),
            start.time(),
            start.placement(),
            start.capturing(),
            start.blindSpots(),
            settings));
    return new Snapshot(scenario, Collections.unmodifiableList(copy));
  }
}
