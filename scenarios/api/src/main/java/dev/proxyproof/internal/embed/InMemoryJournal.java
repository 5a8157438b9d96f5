package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;

/** One journal of an embedded lab, from a reset to the next. */
final class InMemoryJournal {
  private final Journal journal = new Journal();
  private final List<Entry> entries = new ArrayList<>();
  private final HostLog hosts = new HostLog();
  private final Set<String> childBlindSpots = new CopyOnWriteArraySet<>();
  private volatile Map<String, String> settings = Map.of();

  /** The function gives the frames behind an attempt that has none, where they are known. */
  InMemoryJournal(Function<Attempt, List<String>> callers) {
    journal.subscribe(
        entry ->
            entries.add(entry instanceof Attempt attempt ? withCaller(attempt, callers) : entry));
  }

  /** The proxy cannot know who sent a request, but capture often does. */
  private static Attempt withCaller(Attempt attempt, Function<Attempt, List<String>> callers) {
    List<String> stack = attempt.stack().isEmpty() ? callers.apply(attempt) : List.of();
    return stack.isEmpty() ? attempt : attempt.sentBy(attempt.userAgent(), stack);
  }

  Journal journal() {
    return journal;
  }

  HostLog hosts() {
    return hosts;
  }

  void handlerFailed(Map<String, String> fields, Throwable thrown) {
    hosts.thrown().add(thrown);
    journal.event(Entry.Event.HANDLER_FAILED, fields);
  }

  void addBlindSpots(List<String> more) {
    childBlindSpots.addAll(more);
  }

  /** What the workload is given from now on; remedies go by the latest. */
  void settings(Map<String, String> value) {
    settings = value;
  }

  /** A copy, whose start entry has the latest settings and blind spots. */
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
            start.coverage().plus(childBlindSpots),
            settings,
            start.caseName()));
    return new Snapshot(scenario, Collections.unmodifiableList(copy), hosts);
  }
}
