package dev.proxyproof.internal.fetches;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pairs each 407 with the request by which its client went on. Each leg of a handshake takes the
 * place of the one before, so a handshake that is never finished leaves its last leg open.
 */
public final class OpenChallenges {
  /** Further ones are not kept, and so are never answered. */
  private static final int MAX_OPEN = 2000;

  /**
   * These answer a challenge on the connection that brought it, so a login on another is another
   * process's.
   */
  private static final Pattern STAYS_CONNECTED = Pattern.compile("(curl|Wget)/.*");

  /** After these a client may start afresh on another connection. Wrong credentials stay open. */
  private static final Set<String> MAY_START_AGAIN = Set.of("absent", "other-scheme", "stale");

  private static final Set<String> LEGS = Set.of("absent", "begun", "stale");

  private final Map<Long, Attempt> open = new LinkedHashMap<>();

  /** The latest connections that NTLM or Negotiate has logged in. */
  private final Set<String> loggedIn = new LinkedHashSet<>();

  /** Takes the next attempt, and gives the challenges that it answers. */
  public List<Attempt> add(Attempt attempt) {
    if (attempt.outcome() != Outcome.AUTH_REQUIRED) {
      return auth(attempt).equals("ok") && !restsOnEarlierLogin(attempt)
          ? answer(attempt)
          : List.of();
    }
    loggedIn.remove(attempt.connectionId());
    List<Attempt> answered =
        switch (auth(attempt)) {
          case "begun" -> answer(attempt);
          case "absent" -> List.of();
          default -> close(leg -> auth(leg).equals("begun") && sameConnection(leg, attempt));
        };
    if (open.size() < MAX_OPEN) {
      open.putIfAbsent(attempt.seq(), attempt);
    }
    return answered;
  }

  public boolean isOpen(Attempt challenge) {
    return challenge.equals(open.get(challenge.seq()));
  }

  public Collection<Attempt> all() {
    return Collections.unmodifiableCollection(open.values());
  }

  /** Whether it is a step that its scheme cannot do without. Basic's challenge is not. */
  static boolean isLeg(Attempt challenge) {
    String offered = challenge.detail(Detail.AUTH_OFFERED);
    return offered != null
        && !offered.equals("basic")
        && LEGS.contains(auth(challenge))
        && challenge.detail(Detail.CREDENTIAL_LEAK) == null;
  }

  /** Whether the next request repeats a leg's, so that the two are one attempt. */
  public static boolean isLegOf(Attempt challenge, Attempt next) {
    return isLeg(challenge)
        && Objects.equals(challenge.host(), next.host())
        && challenge.port() == next.port()
        && Objects.equals(challenge.method(), next.method())
        && Objects.equals(challenge.path(), next.path());
  }

  /** What tells one client and its target from another. */
  public static List<@Nullable Object> sender(Attempt it) {
    return Arrays.asList(
        it.host(), it.port(), it.clientAddress(), it.userAgent(), it.detail(Detail.HTTP_VERSION));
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

  /** All on its own connection, or else one on another. */
  private List<Attempt> answer(Attempt login) {
    List<Attempt> own = close(challenge -> sameConnection(challenge, login));
    if (!own.isEmpty()) {
      return own;
    }
    return open.values().stream()
        .filter(challenge -> mayHaveReconnected(challenge, login))
        .findFirst()
        .map(first -> close(challenge -> challenge.seq() == first.seq()))
        .orElse(List.of());
  }

  private List<Attempt> close(Predicate<Attempt> isAnswered) {
    List<Attempt> answered = open.values().stream().filter(isAnswered).toList();
    answered.forEach(challenge -> open.remove(challenge.seq()));
    return answered;
  }

  private static boolean sameConnection(Attempt one, Attempt other) {
    return one.connectionId() != null && one.connectionId().equals(other.connectionId());
  }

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
}
