package dev.proxyproof.internal.fetches;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.journal.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Joins each attempt with its later entries, and passes it on once no more can follow. A tunnel or
 * silent connection that carried something is dropped in favour of what it carried, and the entry
 * for an unanswered request in favour of its answer.
 */
public final class FetchJoiner implements Consumer<Entry> {
  /** Beyond this many open attempts the oldest is passed on as it stands, to keep memory flat. */
  public static final int MAX_OPEN = 50_000;

  private final Consumer<Fetch> sink;
  private final Map<Long, Fetch> open = new LinkedHashMap<>();
  private final Map<Long, Fetch> legs = new LinkedHashMap<>();
  private OpenChallenges challenges = new OpenChallenges();
  private final Map<String, Attempt> carriers = new HashMap<>();
  private final ResolvingProcesses resolvers = new ResolvingProcesses();

  public FetchJoiner(Consumer<Fetch> sink) {
    this.sink = sink;
  }

  /** The fetches among a running lab's entries, in the journal's order. */
  public static List<Fetch> soFar(List<? extends Entry> entries) {
    List<Fetch> fetches = new ArrayList<>();
    FetchJoiner joiner = new FetchJoiner(fetches::add);
    entries.forEach(joiner);
    fetches.addAll(joiner.open(true));
    fetches.sort(Comparator.comparingLong(fetch -> fetch.attempt().seq()));
    return fetches;
  }

  /** The fetches' attempts, and the CONNECTs that carried them. */
  public static List<Attempt> withTunnels(List<? extends Entry> entries) {
    Set<Long> fetched =
        soFar(entries).stream().map(fetch -> fetch.attempt().seq()).collect(Collectors.toSet());
    return entries.stream()
        .filter(Attempt.class::isInstance)
        .map(Attempt.class::cast)
        .filter(
            each ->
                fetched.contains(each.seq())
                    || (each.kind() == Attempt.Kind.TUNNEL && each.isAnswered()))
        .toList();
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Attempt attempt) {
      add(resolvers.addTo(attempt));
    } else if (entry instanceof Entry.Dns lookup) {
      resolvers.add(lookup);
    } else if (entry instanceof Entry.Reply reply) {
      open.computeIfPresent(reply.of(), (seq, fetch) -> fetch.after(reply));
    } else if (entry instanceof Entry.Event event
        && event.kind().equals(Entry.Event.HANDSHAKE_FAILED)) {
      String of = event.fields().getOrDefault("of", "");
      open.computeIfPresent(
          of.matches("\\d{1,18}") ? Long.parseLong(of) : 0, (seq, fetch) -> fetch.after(event));
    } else if (entry instanceof Entry.Close close) {
      Fetch fetch = open.get(close.of());
      if (fetch != null) {
        ended(fetch.after(close));
      }
    } else if (entry instanceof Entry.Start || entry instanceof Entry.End) {
      flush();
    }
  }

  /** Passes on all that is still open. */
  public void flush() {
    flush(false);
  }

  /** The same, for a lab that may still be running. */
  public void flush(boolean running) {
    open(running).forEach(sink);
    open.clear();
    legs.clear();
    challenges = new OpenChallenges();
    carriers.clear();
    resolvers.clear();
  }

  /** The attempts that later entries may still change, if the lab is running. */
  public List<Fetch> open(boolean running) {
    return Stream.concat(
            open.values().stream().map(fetch -> running ? fetch.soFar() : fetch),
            legs.values().stream())
        .toList();
  }

  private void add(Attempt attempt) {
    // Asking which route to take is no bypass, and no evidence of either route.
    if (attempt.isPacLookup()) {
      return;
    }
    Attempt known = attempt;
    String id = attempt.connectionId();
    Attempt carrier = id == null ? null : carriers.get(id);
    if (carrier != null && standsFor(attempt, carrier)) {
      carriers.remove(id);
      open.remove(carrier.seq());
      // A handshake that fails inside a tunnel names no client, but the CONNECT did.
      known =
          attempt.userAgent() == null
              ? attempt.sentBy(carrier.userAgent(), attempt.stack())
              : attempt;
    }
    Fetch interim = open.get(attempt.replaces());
    if (interim != null
        && interim.attempt().has(Cause.UNANSWERED)
        && standsFor(attempt, interim.attempt())) {
      open.remove(attempt.replaces());
    }
    Fetch fetch = new Fetch(known, false, null, false, null);
    if (holdsAsLeg(fetch)) {
      return;
    }
    boolean carries =
        attempt.kind() != Attempt.Kind.REQUEST
            && (attempt.isAnswered() || attempt.has(Cause.SILENT));
    if (attempt.gotTime()
        || (!carries && !attempt.isAnswered() && !attempt.has(Cause.UNANSWERED))) {
      sink.accept(fetch);
      return;
    }
    // Only a damaged journal repeats a number, and its attempts must be judged all the same.
    Fetch twin = open.get(attempt.seq());
    if (twin != null) {
      settle(twin);
    }
    open.put(attempt.seq(), fetch);
    if (carries && id != null) {
      carriers.put(id, attempt);
    }
    if (open.size() > MAX_OPEN) {
      settle(open.values().iterator().next());
    }
  }

  /** A leg of a login waits for the next, and is dropped if that is the same request again. */
  private boolean holdsAsLeg(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    for (Attempt answered : challenges.add(attempt)) {
      Fetch leg = legs.remove(answered.seq());
      if (leg != null && !OpenChallenges.isLegOf(answered, attempt)) {
        sink.accept(leg);
      }
    }
    return OpenChallenges.isLeg(attempt)
        && challenges.isOpen(attempt)
        && legs.putIfAbsent(attempt.seq(), fetch) == null;
  }

  /** A shared id is not enough: dropping the carrier must not hide another target or route. */
  private static boolean standsFor(Attempt inner, Attempt carrier) {
    return inner.route() == carrier.route()
        && (carrier.host() == null
            || ((carrier.host().equals(inner.host())
                    || carrier.host().equals(inner.detail(Detail.ADDRESS)))
                && carrier.port() == inner.port()));
  }

  /** An idle cut ends a tunnel before the request that waits in it is recorded. */
  private void ended(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    if (fetch.ended() == Entry.Ending.IDLE
        && attempt.kind() == Attempt.Kind.TUNNEL
        && attempt.outcome() == Outcome.SERVED) {
      open.put(attempt.seq(), fetch);
    } else {
      settle(fetch);
    }
  }

  private void settle(Fetch fetch) {
    open.remove(fetch.attempt().seq());
    carriers.remove(fetch.attempt().connectionId(), fetch.attempt());
    sink.accept(fetch);
  }
}
