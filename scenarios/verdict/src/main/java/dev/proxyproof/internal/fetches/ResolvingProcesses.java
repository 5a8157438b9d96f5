package dev.proxyproof.internal.fetches;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.journal.Route;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Infers the sender of a datagram, or of a connection that was closed at once, from who had looked
 * its host up. Where several processes had, it infers nothing.
 */
final class ResolvingProcesses {
  private static final int MAX_HOSTS = 2000;

  private final Map<String, Optional<ClientProcess>> byHost = new HashMap<>();

  void add(Entry.Dns lookup) {
    if (byHost.size() < MAX_HOSTS || byHost.containsKey(lookup.host())) {
      byHost.merge(
          lookup.host(),
          Optional.ofNullable(lookup.process()),
          (earlier, next) ->
              earlier.map(ClientProcess::chain).equals(next.map(ClientProcess::chain))
                  ? next
                  : Optional.empty());
    }
  }

  Attempt addTo(Attempt attempt) {
    if (attempt.process() != null || attempt.route() != Route.DIRECT) {
      return attempt;
    }
    return byHost
        .getOrDefault(attempt.host(), Optional.empty())
        .map(process -> attempt.sentBy(process.asProbable()))
        .orElse(attempt);
  }

  void clear() {
    byHost.clear();
  }
}
