package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import java.util.List;
import java.util.TreeSet;

/** Fetches that are reported as one: how many, their first numbers, and two samples. */
final class FetchGroup {
  private final TreeSet<Long> entries = new TreeSet<>();
  private long count;
  private Fetch first;
  private Fetch last;
  private boolean overflow;
  private Senders senders = Senders.NONE;

  /** An empty group, about to be given this fetch. */
  FetchGroup(Fetch sample) {
    first = sample;
    last = sample;
  }

  /** An empty group for all that is beyond a limit. Its samples do not stand for the rest. */
  static FetchGroup overflow(Fetch sample) {
    FetchGroup group = new FetchGroup(sample);
    group.overflow = true;
    return group;
  }

  boolean isOverflow() {
    return overflow;
  }

  FetchGroup add(Fetch fetch) {
    count += fetch.attempt().count();
    senders = senders.plus(Senders.of(fetch.attempt()));
    entries.add(fetch.attempt().seq());
    if (entries.size() > Finding.MAX_ENTRIES) {
      entries.pollLast();
    }
    // Fetches arrive as they end, which is not the order in which they began.
    first = fetch.attempt().seq() < first.attempt().seq() ? fetch : first;
    last = fetch.attempt().seq() > last.attempt().seq() ? fetch : last;
    return this;
  }

  FetchGroup copy() {
    FetchGroup copy = new FetchGroup(first);
    copy.entries.addAll(entries);
    copy.count = count;
    copy.senders = senders;
    copy.last = last;
    copy.overflow = overflow;
    return copy;
  }

  long count() {
    return count;
  }

  /** To follow a message. */
  String times() {
    return count == 1 ? "" : " (" + count + " attempts)";
  }

  FetchGroup addAll(FetchGroup other) {
    long total = count + other.count;
    add(other.first).add(other.last).entries.addAll(other.entries);
    while (entries.size() > Finding.MAX_ENTRIES) {
      entries.pollLast();
    }
    count = total;
    senders = senders.plus(other.senders);
    return this;
  }

  Senders senders() {
    return senders;
  }

  List<Long> entries() {
    return List.copyOf(entries);
  }

  Fetch first() {
    return first;
  }

  Fetch last() {
    return last;
  }
}
