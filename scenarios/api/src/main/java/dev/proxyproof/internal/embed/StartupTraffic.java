package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The journals from outside the annotated tests, joined into one with numbers that run on. */
final class StartupTraffic {
  private final List<Entry> entries = new ArrayList<>();

  /** Takes a journal that has ended. */
  void add(List<Entry> journal) {
    boolean onlyStartAndEnd = journal.size() <= 2;
    if (entries.isEmpty() || !onlyStartAndEnd) {
      append(journal, entries);
    }
  }

  /** All so far, followed by a journal that is still open. */
  List<Entry> with(List<Entry> open) {
    List<Entry> all = new ArrayList<>(entries);
    append(open, all);
    return all;
  }

  private static void append(List<Entry> journal, List<Entry> to) {
    long offset = to.size();
    journal.forEach(entry -> to.add(shifted(entry, offset)));
  }

  private static Entry shifted(Entry entry, long by) {
    long seq = entry.seq() + by;
    if (entry instanceof Attempt it) {
      Map<Detail, String> details = new EnumMap<>(Detail.class);
      details.putAll(it.details());
      details.computeIfPresent(Detail.REPLACES, (key, value) -> shifted(value, by));
      return new Attempt(
          seq,
          it.time(),
          it.kind(),
          it.route(),
          it.host(),
          it.port(),
          it.scheme(),
          it.method(),
          it.path(),
          it.status(),
          it.outcome(),
          it.reason(),
          it.service(),
          it.clientAddress(),
          it.connectionId(),
          it.userAgent(),
          details,
          it.stack(),
          it.process());
    } else if (entry instanceof Entry.Start it) {
      return new Entry.Start(seq, it.time(), it.coverage(), it.settings(), it.caseName());
    } else if (entry instanceof Entry.Dns it) {
      return new Entry.Dns(
          seq,
          it.time(),
          it.host(),
          it.type(),
          it.answers(),
          it.refused(),
          it.clientAddress(),
          it.process());
    } else if (entry instanceof Entry.Reply it) {
      return new Entry.Reply(seq, it.time(), it.of() + by);
    } else if (entry instanceof Entry.Close it) {
      return new Entry.Close(
          seq, it.time(), it.of() + by, it.bytesIn(), it.bytesOut(), it.durationMs(), it.ended());
    } else if (entry instanceof Entry.Event it) {
      Map<String, String> fields = new LinkedHashMap<>(it.fields());
      fields.computeIfPresent("of", (key, value) -> shifted(value, by));
      return new Entry.Event(seq, it.time(), it.kind(), fields);
    }
    Entry.End it = (Entry.End) entry;
    return new Entry.End(seq, it.time(), it.exit(), it.stop());
  }

  private static String shifted(String seq, long by) {
    return Long.toString(Long.parseLong(seq) + by);
  }
}
