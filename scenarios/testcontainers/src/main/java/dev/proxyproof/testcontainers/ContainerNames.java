package dev.proxyproof.testcontainers;

import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Which container made an attempt. All have the same address, so the answer is those that may have
 * been running at its place in the journal.
 */
final class ContainerNames {
  /** One start of a container. Its attempts have numbers above the first, and up to the last. */
  private static final class Span {
    final String name;
    final int ordinal;
    final BooleanSupplier ended;
    long first;
    long last = Long.MAX_VALUE;

    Span(String name, int ordinal, BooleanSupplier ended, long first) {
      this.name = name;
      this.ordinal = ordinal;
      this.ended = ended;
      this.first = first;
    }

    String label() {
      return ordinal == 1 ? name : name + " #" + ordinal;
    }
  }

  private final List<Span> spans = new ArrayList<>();

  /** For a container that is about to start, when the journal has this many entries. */
  synchronized void starting(String name, long lastSeq, BooleanSupplier ended) {
    int before =
        spans.stream()
            .filter(it -> it.name.equals(name))
            .mapToInt(it -> it.ordinal)
            .max()
            .orElse(0);
    spans.add(new Span(name, before + 1, ended, lastSeq));
  }

  /** Notes which have ended. The journal is taken only if one has, as that drains the lab. */
  synchronized void noteEnds(Supplier<Snapshot> journal) {
    List<Span> ended =
        spans.stream().filter(it -> it.last == Long.MAX_VALUE && it.ended.getAsBoolean()).toList();
    if (!ended.isEmpty()) {
      List<Entry> entries = journal.get().entries();
      ended.forEach(span -> span.last = entries.get(entries.size() - 1).seq());
    }
  }

  /** For a new journal, whose numbers start again. */
  synchronized void reset() {
    spans.removeIf(span -> span.last != Long.MAX_VALUE);
    spans.forEach(span -> span.first = 0);
  }

  synchronized Snapshot name(Snapshot snapshot) {
    List<HostPattern> own = ((Entry.Start) snapshot.entries().get(0)).coverage().ownHosts();
    return new Snapshot(
        snapshot.scenario(),
        snapshot.entries().stream()
            .map(entry -> entry instanceof Attempt it && isFromInside(it, own) ? named(it) : entry)
            .toList());
  }

  /** The proxy's port may also be published to clients outside. */
  private static boolean isFromInside(Attempt attempt, List<HostPattern> own) {
    String client = attempt.clientAddress();
    return client == null
        || Hosts.isLoopback(client)
        || own.stream().anyMatch(address -> address.matchesHost(client));
  }

  private Attempt named(Attempt attempt) {
    String names =
        spans.stream()
            .filter(span -> span.first < attempt.seq() && attempt.seq() <= span.last)
            .map(Span::label)
            .collect(Collectors.joining(" or "));
    return names.isEmpty() ? attempt : attempt.with(Detail.CONTAINER, names);
  }
}
