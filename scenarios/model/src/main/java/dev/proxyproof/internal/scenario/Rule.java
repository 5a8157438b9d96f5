package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario expects of one host pattern. Host, path, protocol and client choose the attempts
 * that it judges; method, status and outcome only say which of those satisfy it.
 *
 * @param client empty for every client
 * @param position the index of its entry in {@code expect}
 */
public record Rule(
    HostPattern host,
    @Nullable PathPattern path,
    Via route,
    @Nullable String method,
    @Nullable Integer status,
    @Nullable Outcome outcome,
    boolean optional,
    @Nullable String protocol,
    List<HostPattern> client,
    boolean eachClient,
    int position) {

  public enum Via {
    PROXY,
    DIRECT,
    ANY,
    NONE;

    public boolean permits(Route taken) {
      return this == ANY || this == (taken == Route.PROXY ? PROXY : DIRECT);
    }

    /** As it follows the word "expected". */
    public String phrase() {
      return switch (this) {
        case PROXY -> "through the proxy";
        case DIRECT -> "directly";
        case ANY -> "by either route";
        case NONE -> "no contact";
      };
    }
  }

  public Rule {
    checkAnswer(route, method, status, outcome);
    method = method == null ? null : method.strip().toUpperCase(Locale.ROOT);
  }

  /** A rule on its own, for every protocol and client. */
  public Rule(
      HostPattern host,
      @Nullable PathPattern path,
      Via route,
      @Nullable String method,
      @Nullable Integer status,
      @Nullable Outcome outcome,
      boolean optional) {
    this(host, path, route, method, status, outcome, optional, null, List.of(), false, 0);
  }

  static void checkAnswer(
      Via route, @Nullable String method, @Nullable Integer status, @Nullable Outcome outcome) {
    if (method != null && !method.strip().matches("[A-Za-z][A-Za-z_-]*")) {
      throw BadInput.under("method", "give one method, such as GET or PUT");
    }
    if (status != null && (status < 100 || status > 599)) {
      throw BadInput.under("status", "a status is a number from 100 to 599");
    }
    if (route == Via.NONE && (method != null || status != null || outcome != null)) {
      throw BadInput.under(
          method != null ? "method" : status != null ? "status" : "outcome",
          "route: none forbids every attempt at its host and path;"
              + " remove method, status and outcome");
    }
  }

  /** A rule that asks for any completed fetch from these hosts by this route. */
  public static Rule of(HostPattern host, Via route) {
    return new Rule(host, null, route, null, null, null, false);
  }

  /** Whether it matches a normalized host. Only its own name matches a metadata host. */
  public boolean matchesHost(String name, int port) {
    return host.matches(name, port) && (host.isExact() || !Hosts.isMetadata(name));
  }

  /** Whether it matches an attempt, taken as one at this host, in all but its path. */
  public boolean matchesTarget(Attempt attempt, String name) {
    String scheme = attempt.scheme();
    int port =
        attempt.port() == 0 && scheme != null ? Endpoint.defaultPort(scheme) : attempt.port();
    return matchesHost(name, port) && matchesProtocol(attempt) && matchesClient(attempt);
  }

  private boolean matchesProtocol(Attempt attempt) {
    return protocol == null
        || (attempt.protocol().equals("ip")
            ? countsAgainst(attempt)
            : protocol.equals(attempt.protocol()));
  }

  public boolean matchesClient(Attempt attempt) {
    if (client.isEmpty()) {
      return true;
    }
    ClientId sender = ClientId.of(attempt);
    if (sender == null || Hosts.literal(sender.address()) == null) {
      return countsAgainst(attempt);
    }
    return lists(sender)
        || (!sender.isKnownToBeNoneOf(client.stream().map(HostPattern::host).toList())
            && countsAgainst(attempt));
  }

  /** Whether {@code client} has the machine's name or address. */
  public boolean lists(ClientId machine) {
    return client.stream()
        .anyMatch(each -> each.matchesHost(machine.address()) || each.matchesHost(machine.id()));
  }

  /** What is not known of an attempt can make it break a rule, but never excuses it. */
  private boolean countsAgainst(Attempt attempt) {
    return !route.permits(attempt.route());
  }

  /** Whether it asks for a status or an outcome, in place of any completed fetch. */
  public boolean asksForAnswer() {
    return status != null || outcome != null;
  }

  /** Whether an attempt has the method, status and outcome that it asks for. */
  public boolean matchesAnswer(Attempt attempt) {
    return matchesMethod(attempt) && matchesStatus(attempt) && matchesOutcome(attempt);
  }

  private boolean matchesMethod(Attempt attempt) {
    return method == null || method.equals(attempt.method());
  }

  /** A block page can have any status, and is no success unless the rule asks for a denial. */
  private boolean matchesStatus(Attempt attempt) {
    return status == null
        || (status == attempt.status()
            && (status >= 400 || outcome != null || attempt.outcome() != Outcome.DENIED));
  }

  private boolean matchesOutcome(Attempt attempt) {
    return outcome == null || outcome == attempt.outcome();
  }

  /** The keys of this rule that an attempt does not meet. */
  public List<String> differences(Attempt attempt) {
    Map<String, Boolean> met = new LinkedHashMap<>();
    met.put("host", attempt.host() != null && matchesTarget(attempt, attempt.host()));
    met.put("path", path == null || (attempt.path() != null && path.matches(attempt.path())));
    met.put("route", route.permits(attempt.route()));
    met.put("method", matchesMethod(attempt));
    met.put("status", matchesStatus(attempt));
    met.put("outcome", matchesOutcome(attempt));
    met.values().removeIf(Boolean::booleanValue);
    return List.copyOf(met.keySet());
  }

  /** Whether a verdict fails while nothing satisfies it. */
  public boolean required() {
    return route != Via.NONE && !optional;
  }

  /** Whether both judge the same attempts alike, so that they differ only in what they ask for. */
  public boolean judgesLike(Rule other) {
    return host.equals(other.host)
        && Objects.equals(path, other.path)
        && route == other.route
        && Objects.equals(protocol, other.protocol)
        && client.equals(other.client);
  }

  /** The fetch that it is about, such as {@code PUT *.amazonaws.com/logs/*}. */
  public String subject() {
    return subject(host.toString());
  }

  private String subject(String hosts) {
    String where = path == null || path.text().startsWith("/") ? "" : " ";
    return (protocol == null ? "" : protocol + " ")
        + (method == null ? "" : method + " ")
        + hosts
        + (path == null ? "" : where + path)
        + (client.isEmpty()
            ? ""
            : client.stream()
                .map(HostPattern::toString)
                .collect(Collectors.joining(", ", " from ", "")));
  }

  /** What it asks of its subject, such as {@code through the proxy, with status 404}. */
  public String demand() {
    return route.phrase()
        + (status == null ? "" : ", with status " + status)
        + (eachClient ? ", from each client" : "")
        + (outcome == null ? "" : ", with outcome " + EnumNames.of(outcome));
  }

  /** The rules of one entry of {@code expect}, in words. */
  public static String describe(List<Rule> entry) {
    Rule first = entry.get(0);
    String hosts =
        entry.stream().map(rule -> rule.host.toString()).collect(Collectors.joining(", "));
    return first.subject(hosts) + ": " + first.demand() + (first.optional ? " (optional)" : "");
  }

  @Override
  public String toString() {
    return describe(List.of(this));
  }

  Rule at(HostPattern hosts) {
    return new Rule(
        hosts,
        path,
        route,
        method,
        status,
        outcome,
        optional,
        protocol,
        client,
        eachClient,
        position);
  }

  /** Rejects a rule that an earlier one hides wholly. */
  static void checkOrder(List<Rule> rules) {
    RuleIndex index = new RuleIndex(rules);
    for (int i = 1; i < rules.size(); i++) {
      Rule later = rules.get(i);
      for (int before : index.around(later)) {
        Rule earlier = rules.get(before);
        if (before < i && earlier.hides(later)) {
          throw BadInput.under(
              List.of("expect", Integer.toString(later.position)),
              "rule %d (%s) can never match, because rule %d (%s) hides it;"
                      .formatted(later.position + 1, later, earlier.position + 1, earlier)
                  + " put the narrower rule first, or remove one");
        }
      }
    }
  }

  /** Whether it applies to every path, protocol and client. */
  public boolean isUnconditional() {
    return path == null && protocol == null && client.isEmpty();
  }

  private boolean hides(Rule later) {
    if (judgesLike(later)) {
      return Objects.equals(method, later.method)
          && Objects.equals(status, later.status)
          && outcome == later.outcome;
    }
    boolean metadata = later.host.isExact() && Hosts.isMetadata(later.host.host());
    boolean clients =
        client.isEmpty()
            || (!later.client.isEmpty()
                && later.client.stream()
                    .allMatch(theirs -> client.stream().anyMatch(ours -> ours.covers(theirs))));
    return clients
        && (protocol == null || protocol.equals(later.protocol))
        && host.covers(later.host)
        && (host.isExact() || !metadata)
        && (path == null || (later.path != null && path.covers(later.path)));
  }
}
