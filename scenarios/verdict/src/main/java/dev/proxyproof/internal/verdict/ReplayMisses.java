package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.journal.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The requests that a recording had no answer for. Each is a note even where a 404 is harmless or
 * expected, since nothing shows that the real host gives one.
 */
final class ReplayMisses implements Consumer<Entry> {
  private static final int MAX_NOTES = 100;

  private final Map<String, FetchGroup> misses = new LinkedHashMap<>();

  private final boolean replaying;

  ReplayMisses(boolean replaying) {
    this.replaying = replaying;
  }

  private static boolean wentToRealHost(Attempt attempt) {
    return attempt.outcome() == Outcome.FORWARDED && attempt.service() == null;
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Attempt attempt
        && (attempt.has(Cause.NOT_RECORDED) || (replaying && wentToRealHost(attempt)))) {
      Fetch fetch = Fetch.of(attempt);
      boolean fits = misses.size() < MAX_NOTES || misses.containsKey(fetch.what());
      misses
          .computeIfAbsent(
              fits ? fetch.what() : "",
              key -> fits ? new FetchGroup(fetch) : FetchGroup.overflow(fetch))
          .add(fetch);
    }
  }

  List<Finding> list() {
    return misses.values().stream().map(ReplayMisses::note).toList();
  }

  private static Finding note(FetchGroup group) {
    Attempt last = group.last().attempt();
    String reason =
        wentToRealHost(last)
            ? "it went to the real host, which proxy.upstream lists"
            : last.reason();
    return Finding.note(
        FindingCode.REPLAY_MISS,
        group,
        group.isOverflow()
            ? "further requests are not in the recording"
            : group.last().what() + " is not in the recording; " + reason,
        "if the program is right to ask for it, record again with run --record");
  }
}
