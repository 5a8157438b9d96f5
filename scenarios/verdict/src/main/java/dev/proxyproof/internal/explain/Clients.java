package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.BundledFiles;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Entry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The known clients, and which of them made an attempt. */
public record Clients(
    @Key("In the order in which they are tried.") List<Client> clients,
    @Key("By a pattern for an interpreter's name, why its common libraries go direct.")
        Map<String, String> runtimes) {
  /**
   * A client. It is certain if the attempt itself identifies it, and uncertain if it is inferred
   * from the run's command or its other requests.
   */
  record Guess(Client client, boolean certain) {
    /** Why it goes direct, for a sentence of its own. */
    String cause() {
      return (certain ? "" : "The client may be " + client.name() + ": ") + client.direct();
    }

    /** Advice for this client, which says so where it rests on a guess. */
    String advise(String advice) {
      return (certain ? "with " : "if the client is ") + client.name() + ", " + advice;
    }
  }

  /** Read on first use: a run that passes needs no remedy. */
  private static final class Holder {
    static final Clients KNOWN =
        Binder.bind(BundledFiles.text(Clients.class, "clients.yaml"), Clients.class);
  }

  static List<Client> all() {
    return Holder.KNOWN.clients();
  }

  /** Whether such a client takes its roots from the system's bundle, where a site puts its CA. */
  public static boolean readsSystemRoots(String userAgent) {
    Client client = first(all(), each -> each.sends(userAgent));
    return client != null && client.systemRoots();
  }

  static @Nullable Guess behind(Attempt attempt, Evidence evidence) {
    String host = Objects.requireNonNullElse(attempt.host(), "");
    List<Client> possible =
        possible(evidence, attempt.process())
            .filter(each -> each.hosts() == null || found(each.hosts(), host))
            .toList();
    Client client = first(possible, each -> onStack(each, attempt.stack()));
    if (client != null) {
      return new Guess(client, true);
    }
    String agent = attempt.userAgent();
    if (agent == null && !attempt.stack().isEmpty()) {
      return null;
    }
    return attempt.process() == null
        ? withoutProcess(possible, agent, evidence)
        : ofProcess(possible, attempt.process(), agent);
  }

  static @Nullable Guess behind(Entry.Dns lookup, Evidence evidence) {
    List<Client> possible =
        possible(evidence, lookup.process()).filter(each -> each.hosts() == null).toList();
    return lookup.process() == null
        ? withoutProcess(possible, null, evidence)
        : ofProcess(possible, lookup.process(), null);
  }

  /**
   * Where the process and the user agent disagree, a program is itself whatever it calls itself.
   */
  private static @Nullable Guess ofProcess(
      List<Client> possible, ClientProcess process, @Nullable String agent) {
    Client named = first(possible, each -> each.sends(agent));
    Client running =
        named != null
                && (isRunBy(named, process)
                    || (named.program() && matches(named.runtime(), process.name())))
            ? named
            : first(possible, each -> !each.needsUserAgent() && isRunBy(each, process));
    if (named != null && (named.equals(running) || process.probable())) {
      return new Guess(named, true);
    }
    if (running != null && (agent == null || running.program())) {
      return new Guess(running, !process.probable());
    }
    return named == null || named.childless() ? null : new Guess(named, true);
  }

  private static @Nullable Guess withoutProcess(
      List<Client> possible, @Nullable String agent, Evidence evidence) {
    String command = evidence.settings().get("command");
    Client run =
        first(possible, each -> !each.needsUserAgent() && matches(each.command(), command));
    // Beside the command, the lab's own JVM may dial too, so a user agent counts for more.
    if (run != null
        && run.childless()
        && (agent == null || run.hosts() != null || found(run.tunnelAgent(), agent))) {
      return new Guess(run, true);
    }
    if (agent != null) {
      Client named = first(possible, each -> each.sends(agent));
      return named == null ? null : new Guess(named, true);
    }
    if (run != null) {
      return new Guess(run, false);
    }
    List<Optional<Client>> seen =
        evidence.userAgents().stream()
            .map(other -> Optional.ofNullable(first(possible, each -> each.sends(other))))
            .distinct()
            .toList();
    return seen.size() == 1 ? seen.get(0).map(only -> new Guess(only, false)).orElse(null) : null;
  }

  /** Why Ignition goes direct to this host, which may be a store that it has another client for. */
  static String whyIgnitionDials(String host) {
    return Objects.requireNonNull(
            first(
                all(),
                each ->
                    matches(each.command(), "ignition")
                        && (each.hosts() == null || found(each.hosts(), host))))
        .direct();
  }

  /** Why the common libraries of an interpreter go direct; null for any other program. */
  static @Nullable String librariesOf(String program) {
    return Holder.KNOWN.runtimes().entrySet().stream()
        .filter(runtime -> program.matches(runtime.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  /** One kind of advice, in brackets, for each library that a program may use. */
  static String hints(String program, Function<Client, @Nullable String> advice) {
    List<String> hints =
        all().stream()
            .filter(each -> advice.apply(each) != null && matches(each.runtime(), program))
            .map(each -> "with " + each.name() + ", " + advice.apply(each))
            .toList();
    return hints.isEmpty() ? "" : " (" + String.join("; ", hints) + ")";
  }

  private static Stream<Client> possible(Evidence evidence, @Nullable ClientProcess process) {
    Map<String, String> variables = WorkloadProxySettings.variables(evidence.settings(), process);
    return all().stream()
        .filter(
            each ->
                each.switchedOnBy() == null
                    || List.of("1", WorkloadProxySettings.UNKNOWN)
                        .contains(variables.getOrDefault(each.switchedOnBy(), "")));
  }

  private static boolean isRunBy(Client client, ClientProcess process) {
    return matches(client.command(), process.name())
        || matches(client.command(), process.script())
        || found(client.process(), process.chain().replaceFirst("^probably ", ""));
  }

  /** A library may be shaded, so its package can stand anywhere in a frame. */
  private static boolean onStack(Client client, List<String> stack) {
    return stack.stream().anyMatch(frame -> client.frames().stream().anyMatch(frame::contains));
  }

  private static boolean matches(@Nullable String pattern, @Nullable String name) {
    return pattern != null && name != null && name.matches(pattern);
  }

  private static boolean found(@Nullable String pattern, String text) {
    return pattern != null && Pattern.compile(pattern).matcher(text).find();
  }

  private static @Nullable Client first(List<Client> clients, Predicate<Client> test) {
    return clients.stream().filter(test).findFirst().orElse(null);
  }
}
