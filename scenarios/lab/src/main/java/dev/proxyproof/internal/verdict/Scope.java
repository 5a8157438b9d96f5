package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Hosts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of a journal that is judged.
 *
 * @param since null for all of it
 * @param client a normalized address; null for every client
 */
public record Scope(@Nullable Instant since, @Nullable String client) {
  public static final Scope ALL = new Scope(null, null);

  boolean includes(Instant time) {
    return since == null || !time.isBefore(since);
  }

  /** An entry that does not say who sent it may be this client's, so it stays in. */
  public boolean includes(Entry entry) {
    String sender = null;
    if (entry instanceof Attempt attempt) {
      sender = attempt.clientAddress();
    } else if (entry instanceof Entry.Dns dns) {
      sender = dns.clientAddress();
    }
    return includes(entry.time())
        && (client == null || sender == null || client.equals(Hosts.normalize(sender)));
  }

  /** Whether the entry is known to be this client's, as it must be to count in its favour. */
  boolean vouchesFor(Attempt attempt) {
    return client == null || attempt.clientAddress() != null;
  }
}
