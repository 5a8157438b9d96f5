package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.explain.Remedies;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is behind a finding. Both lists are bounded.
 *
 * @param callers each a chain of processes, a calling frame or a user agent
 * @param exact whether the callers are known processes or frames, which beat all else
 * @param addresses the source addresses, with their names
 */
record Senders(List<String> callers, boolean exact, List<ClientId> addresses) {
  static final Senders NONE = new Senders(List.of(), false, List.of());

  private static final int MAX_CALLERS = 5;
  private static final int MAX_ADDRESSES = 50;

  static Senders of(Attempt attempt) {
    ClientProcess process = attempt.process();
    boolean exact = process == null ? !attempt.stack().isEmpty() : !process.probable();
    String caller = Remedies.caller(attempt);
    String container = attempt.detail(Detail.CONTAINER);
    if (container != null) {
      caller = "container " + container + (caller == null ? "" : " (" + caller + ")");
    }
    return new Senders(listOf(caller), exact, listOf(ClientId.of(attempt)));
  }

  static Senders of(Entry.Dns lookup) {
    ClientProcess process = lookup.process();
    return new Senders(
        listOf(process == null ? null : process.chain()),
        process != null,
        listOf(ClientId.of(lookup)));
  }

  private static <T> List<T> listOf(@Nullable T value) {
    return value == null ? List.of() : List.of(value);
  }

  /** A user agent or a guess is dropped beside a known caller, as it is most often the same one. */
  Senders plus(Senders other) {
    return new Senders(
        exact == other.exact
            ? union(callers, other.callers, MAX_CALLERS)
            : exact ? callers : other.callers,
        exact || other.exact,
        union(addresses, other.addresses, MAX_ADDRESSES));
  }

  private static <T> List<T> union(List<T> first, List<T> second, int most) {
    return first.size() >= most || first.containsAll(second)
        ? first
        : Stream.concat(first.stream(), second.stream()).distinct().limit(most).toList();
  }

  @Nullable String from() {
    return callers.isEmpty() ? null : String.join("; ", callers);
  }
}
