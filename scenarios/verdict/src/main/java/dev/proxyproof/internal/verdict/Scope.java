package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Durations;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.ClientSettings;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a journal that is judged: one entry and all that follow it, whatever their times.
 *
 * @param since it begins at the first entry of this time or later
 * @param checkpoint it begins at the checkpoint with this name, number or time. With neither, it is
 *     the whole journal
 * @param client the name or the normalized addresses of one client; null for every client
 */
public record Scope(
    @Nullable Instant since, @Nullable String checkpoint, @Nullable List<String> client) {
  public static final Scope ALL = new Scope(null, null);

  public Scope(@Nullable Instant since, @Nullable List<String> client) {
    this(since, null, client);
  }

  /**
   * Reads the options {@code --since} and {@code --client}, either of which may be absent. {@link
   * ScopeFinder} also checks them against the journal.
   */
  public static Scope parse(@Nullable String since, @Nullable String client, Instant now) {
    Instant time = since == null ? null : time(since.strip(), now);
    return new Scope(
        time,
        since == null || time != null ? null : since.strip(),
        client == null ? null : Stream.of(client.split(",", -1)).map(Scope::address).toList());
  }

  private static String address(String text) {
    String address = Hosts.normalize(text.strip());
    if (Hosts.literal(address) == null && !ClientSettings.isName(address)) {
      throw new BadInput(
          "--client: '"
              + text
              + "' is no IP address and no name; give one such as 10.0.0.5 or node-1");
    }
    return address;
  }

  private static @Nullable Instant time(String text, Instant now) {
    try {
      // A bare number is a checkpoint's, and no count of seconds.
      return text.matches("[\\d.]+ *[a-z].*")
          ? now.minus(Durations.parse(text))
          : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeException | BadInput e) {
      return null;
    }
  }

  /** Whether the scope begins with this entry, unless it has begun already. */
  boolean isReachedBy(Entry entry) {
    return checkpoint != null ? names(entry) : since == null || !entry.time().isBefore(since);
  }

  /** Whether {@code --since} means exactly this checkpoint, or this start of a lab. */
  boolean names(Entry entry) {
    if (entry instanceof Entry.Start) {
      return entry.time().equals(since)
          || (entry.seq() > 1 && Long.toString(entry.seq()).equals(checkpoint));
    }
    return entry instanceof Entry.Event event
        && event.kind().equals(Entry.Event.CHECKPOINT)
        && (checkpoint == null
            ? event.time().equals(since)
            : checkpoint.equals(event.fields().get("name"))
                || checkpoint.equals(Long.toString(event.seq()))
                || checkpoint.equals(event.time().toString()));
  }

  /**
   * Takes the entries of one journal after another, and tells of each whether the scope has begun.
   */
  public Predicate<Entry> tracker() {
    return new Predicate<>() {
      private long last;
      private boolean reached;

      @Override
      public boolean test(Entry entry) {
        reached = (reached && entry.seq() > last) || isReachedBy(entry);
        last = entry.seq();
        return reached;
      }
    };
  }

  /** Passes on the attempts and look-ups that are judged, and every other entry. */
  public Consumer<Entry> filter(Consumer<Entry> sink) {
    Predicate<Entry> reached = tracker();
    return entry -> {
      boolean judged = reached.test(entry) && includes(entry);
      if (judged || !(entry instanceof Attempt || entry instanceof Entry.Dns)) {
        sink.accept(entry);
      }
    };
  }

  /**
   * Whether an entry within the scope may be this client's. So may one that names no sender, and
   * one whose sender {@linkplain ClientId#isKnownToBeNoneOf cannot be told} from the client.
   */
  public boolean includes(Entry entry) {
    ClientId sender = client == null ? null : ClientId.of(entry);
    return client == null
        || sender == null
        || isFromClient(entry)
        || !sender.isKnownToBeNoneOf(client);
  }

  /** Whether the entry is known to be this client's, as it must be to count in its favour. */
  boolean isFromClient(Entry entry) {
    ClientId sender = client == null ? null : ClientId.of(entry);
    return client == null
        || (sender != null && (client.contains(sender.address()) || client.contains(sender.id())));
  }

  /** Why an included attempt may be another client's, to put before its remedy; or else empty. */
  String otherClientHint(Attempt attempt) {
    ClientId sender = ClientId.of(attempt);
    if (client == null || sender == null || isFromClient(attempt)) {
      return "";
    }
    if (sender.name() == null && client.stream().anyMatch(ClientSettings::isName)) {
      return "it came from %s, which has no name; if that is another host, list it under network.clients. Otherwise "
          .formatted(sender);
    }
    boolean six = sender.address().contains(":");
    return "it came from %s; if that is another host, add the client's %s address to --client (%s if it has none). Otherwise "
        .formatted(sender, six ? "IPv6" : "IPv4", six ? "::" : "0.0.0.0");
  }
}
