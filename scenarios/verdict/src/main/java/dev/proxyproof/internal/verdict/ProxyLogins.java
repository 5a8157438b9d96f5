package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.journal.Outcome;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The 407s that their own client never went on to answer. */
final class ProxyLogins implements Consumer<Entry> {
  /** Further ones are counted with the last, and stay unanswered. */
  private static final int MAX_OPEN = 2000;

  /**
   * These answer a challenge on the connection that brought it, so a login on another is another
   * process's.
   */
  private static final Pattern STAYS_CONNECTED = Pattern.compile("(curl|Wget)/.*");

  /** After these a client may start afresh on another connection. Wrong credentials stay open. */
  private static final Set<String> MAY_START_AGAIN = Set.of("absent", "other-scheme", "stale");

  private final Map<Long, Attempt> open = new LinkedHashMap<>();

  /** The latest connections that NTLM or Negotiate has logged in. */
  private final Set<String> loggedIn = new LinkedHashSet<>();

  private @Nullable FetchGroup overflow;
  private long answered;

  @Override
  public void accept(Entry entry) {
    if (!(entry instanceof Attempt attempt)) {
      return;
    }
    if (attempt.outcome() == Outcome.AUTH_REQUIRED) {
      challenged(attempt);
    } else if (auth(attempt).equals("ok") && !restsOnEarlierLogin(attempt)) {
      answer(attempt);
    }
  }

  /** Each leg of a handshake takes the place of the one before, so the last is what stays open. */
  private void challenged(Attempt attempt) {
    loggedIn.remove(attempt.connectionId());
    if (auth(attempt).equals("begun")) {
      answer(attempt);
    } else if (!auth(attempt).equals("absent")) {
      close(leg -> auth(leg).equals("begun") && sameConnection(leg, attempt));
    }
    if (open.size() >= MAX_OPEN || open.putIfAbsent(attempt.seq(), attempt) != null) {
      overflow =
          (overflow == null ? FetchGroup.overflow(Fetch.of(attempt)) : overflow)
              .add(Fetch.of(attempt));
    }
  }

  /** A request on a connection that is logged in already answers nobody's challenge. */
  private boolean restsOnEarlierLogin(Attempt attempt) {
    String scheme = attempt.detail(Detail.AUTH_SCHEME);
    if (attempt.connectionId() == null || !("ntlm".equals(scheme) || "negotiate".equals(scheme))) {
      return false;
    }
    if (loggedIn.size() >= MAX_OPEN) {
      loggedIn.remove(loggedIn.iterator().next());
    }
    return !loggedIn.add(attempt.connectionId());
  }

  private void answer(Attempt login) {
    if (!open.isEmpty() && !close(challenge -> sameConnection(challenge, login))) {
      open.values().stream()
          .filter(challenge -> mayHaveReconnected(challenge, login))
          .findFirst()
          .ifPresent(first -> close(challenge -> challenge.seq() == first.seq()));
    }
  }

  private boolean close(Predicate<Attempt> isAnswered) {
    int before = open.size();
    open.values().removeIf(isAnswered);
    answered += before - open.size();
    return open.size() < before;
  }

  private static boolean sameConnection(Attempt one, Attempt other) {
    return one.connectionId() != null && one.connectionId().equals(other.connectionId());
  }

  /** One login answers one challenge. */
  private static boolean mayHaveReconnected(Attempt challenge, Attempt login) {
    boolean staysConnected =
        STAYS_CONNECTED.matcher(String.valueOf(challenge.userAgent())).matches()
            && Set.of("CONNECT", "GET").contains(String.valueOf(challenge.method()));
    return !staysConnected
        && MAY_START_AGAIN.contains(auth(challenge))
        && sender(challenge).equals(sender(login));
  }

  private static String auth(Attempt attempt) {
    return Objects.requireNonNullElse(attempt.detail(Detail.AUTH), "absent");
  }

  private static List<@Nullable Object> sender(Attempt it) {
    return Arrays.asList(
        it.host(), it.port(), it.clientAddress(), it.userAgent(), it.detail(Detail.HTTP_VERSION));
  }

  /** How many were only legs of a login that went on. */
  long answered() {
    return answered;
  }

  boolean isAnswered(Attempt challenge) {
    return overflow == null && !open.containsKey(challenge.seq());
  }

  /** By target and client. */
  Collection<FetchGroup> unanswered() {
    Map<List<@Nullable Object>, FetchGroup> groups = new LinkedHashMap<>();
    open.values()
        .forEach(
            it ->
                groups
                    .computeIfAbsent(sender(it), key -> new FetchGroup(Fetch.of(it)))
                    .add(Fetch.of(it)));
    return Stream.concat(groups.values().stream(), Stream.ofNullable(overflow)).toList();
  }
}
