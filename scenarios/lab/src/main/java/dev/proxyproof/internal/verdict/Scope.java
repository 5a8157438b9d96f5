package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.config.BadInput;
import dev.proxyproof.internal.config.Durations;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Hosts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a journal that is judged.
 *
 * @param since null for all of it
 * @param client a normalized address; null for every client
 */
public record Scope(@Nullable Instant since, @Nullable String client) {
  public static final Scope ALL = new Scope(null, null);

  /** Reads the options {@code --since} and {@code --client}, either of which may be absent. */
  public static Scope parse(@Nullable String since, @Nullable String client, Instant now) {
    String address = client == null ? null : Hosts.normalize(client.strip());
    if (address != null && Hosts.literal(address) == null) {
      throw new BadInput("--client: '" + client + "' is no IP address; give one such as 10.0.0.5");
    }
    return new Scope(since == null ? null : time(since.strip(), now), address);
  }

  private static Instant time(String text, Instant now) {
    try {
      // A bare number could be seconds ago or seconds since 1970, so it is neither.
      return text.matches("[\\d.]+ *[a-z].*")
          ? now.minus(Durations.parse(text))
          : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeException | BadInput e) {
      throw new BadInput(
          "--since: '"
              + text
              + "' is neither a time with its zone, like 2026-01-31T12:00:00Z, nor a duration, like 10m");
    }
  }

  /** Passes on the attempts and look-ups that are judged, and every other entry. */
  public Consumer<Entry> filter(Consumer<Entry> sink) {
    return entry -> {
      if (!(entry instanceof Attempt || entry instanceof Entry.Dns) || includes(entry)) {
        sink.accept(entry);
      }
    };
  }

  private boolean includes(Instant time) {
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
