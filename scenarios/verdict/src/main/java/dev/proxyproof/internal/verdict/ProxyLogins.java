package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.OpenChallenges;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.journal.Outcome;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The 407s that their own client never went on to answer. */
final class ProxyLogins implements Consumer<Entry> {
  private final OpenChallenges challenges = new OpenChallenges();

  /** Those that there was no room to follow. They stay unanswered. */
  private @Nullable FetchGroup overflow;

  private long answered;

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Attempt attempt) {
      for (Attempt challenge : challenges.add(attempt)) {
        answered += OpenChallenges.isLegOf(challenge, attempt) ? 0 : 1;
      }
      if (attempt.outcome() == Outcome.AUTH_REQUIRED && !challenges.isOpen(attempt)) {
        overflow =
            (overflow == null ? FetchGroup.overflow(Fetch.of(attempt)) : overflow)
                .add(Fetch.of(attempt));
      }
    }
  }

  /** How many count as attempts, and yet were answered. */
  long answered() {
    return answered;
  }

  boolean isAnswered(Attempt challenge) {
    return overflow == null
        && challenges.all().stream().noneMatch(open -> open.seq() == challenge.seq());
  }

  /** By target and client. */
  Collection<FetchGroup> unanswered() {
    Map<List<@Nullable Object>, FetchGroup> groups = new LinkedHashMap<>();
    for (Attempt open : challenges.all()) {
      groups
          .computeIfAbsent(OpenChallenges.sender(open), key -> new FetchGroup(Fetch.of(open)))
          .add(Fetch.of(open));
    }
    return Stream.concat(groups.values().stream(), Stream.ofNullable(overflow)).toList();
  }
}
