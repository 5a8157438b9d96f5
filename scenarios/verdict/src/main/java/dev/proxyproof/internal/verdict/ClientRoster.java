package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.policy.ClientSettings;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The machines that a rule with {@code eachClient} is demanded of, which have satisfied it, and the
 * names that are no machine's.
 */
final class ClientRoster {
  static final int MAX_CLIENTS = 10_000;

  private static final int MAX_SHOWN = 10;

  private final List<Rule> rules;
  private final Scope scope;
  private final NetworkSettings network;
  private final boolean needed;
  private final Set<ClientId> seen = new LinkedHashSet<>();
  private final Map<String, ClientId> byMac = new HashMap<>();

  /** Those that got their name only with a later lease, as after a network boot. */
  private final Map<ClientId, ClientId> namedLater = new HashMap<>();

  /** Each name that is neither listed nor heard of yet, with the first rule that has it. */
  private final Map<String, Integer> unknown = new LinkedHashMap<>();

  private final Set<String> names = new TreeSet<>();

  ClientRoster(List<Rule> rules, Scope scope, NetworkSettings network) {
    this.rules = rules;
    this.scope = scope;
    this.network = network;
    // Addresses after --client are all one machine's, for which the plain rule says it all.
    needed =
        rules.stream().anyMatch(Rule::eachClient)
            && (scope.client() == null || scope.client().stream().anyMatch(ClientSettings::isName));
    if (scope.client() != null) {
      scope.client().forEach(name -> unknown.put(name, Finding.NO_RULE));
    }
    for (int i = 0; i < rules.size(); i++) {
      for (HostPattern client : rules.get(i).client()) {
        if (client.isExact()) {
          unknown.putIfAbsent(client.host(), i);
        }
      }
    }
    names.addAll(network.clients().keySet());
    unknown.keySet().removeIf(name -> !ClientSettings.isName(name) || names.contains(name));
  }

  /** Takes every entry, as a name from outside the scope is no misspelling either. */
  void learnName(Entry entry) {
    if (unknown.isEmpty()) {
      return;
    }
    ClientId sender = ClientId.of(entry);
    String name =
        entry instanceof Entry.Start start ? start.pod() : sender == null ? null : sender.name();
    if (name != null) {
      unknown.remove(name);
      if (names.size() < MAX_CLIENTS) {
        names.add(name);
      }
    }
  }

  void accept(Entry entry) {
    // A pod that sent nothing is a client all the same.
    if (needed
        && scope.client() == null
        && entry instanceof Entry.Start start
        && start.pod() != null) {
      seen.add(new ClientId(start.pod(), start.pod()));
    }
    ClientId machine = needed ? ClientId.of(entry) : null;
    if (machine == null || !scope.isFromClient(entry) || seen.size() > MAX_CLIENTS) {
      return;
    }
    seen.add(machine);
    if (entry instanceof Entry.Event lease) {
      ClientId earlier = byMac.put(lease.fields().get("mac"), machine);
      if (earlier != null && earlier.name() == null && machine.name() != null) {
        namedLater.put(earlier, machine);
      }
    }
  }

  /** The clients that have not satisfied a rule, by name or else by address. */
  List<String> lacking(int index, Set<ClientId> satisfied) {
    Rule rule = rules.get(index);
    if (!needed || !rule.eachClient()) {
      return List.of();
    }
    List<ClientId> machines = new ArrayList<>();
    network
        .clients()
        .forEach(
            (name, client) -> {
              if (scope.client() == null || scope.client().contains(name)) {
                (client.addresses().isEmpty() ? List.of(name) : client.addresses())
                    .forEach(address -> machines.add(new ClientId(address, name)));
              }
            });
    seen.forEach(machine -> machines.add(namedLater.getOrDefault(machine, machine)));
    Set<String> wanted = new TreeSet<>();
    machines.stream()
        .filter(machine -> rule.client().isEmpty() || rule.lists(machine))
        .forEach(machine -> wanted.add(machine.id()));
    // One that the rule or --client names is wanted even if it was never heard of.
    Stream<String> named =
        rule.client().stream().filter(HostPattern::isExact).map(HostPattern::host);
    List<String> chosen = scope.client();
    (chosen == null
            ? named
            : rule.client().isEmpty()
                ? chosen.stream().filter(ClientSettings::isName)
                : named.filter(chosen::contains))
        .filter(id -> !id.equals("::") && !id.equals("0.0.0.0"))
        .filter(id -> machines.stream().noneMatch(machine -> id.equals(machine.address())))
        .forEach(wanted::add);
    satisfied.forEach(machine -> wanted.remove(namedLater.getOrDefault(machine, machine).id()));
    if (seen.size() > MAX_CLIENTS) {
      wanted.add("those beyond the limit of " + MAX_CLIENTS);
    }
    return List.copyOf(wanted);
  }

  /** For each rule that some clients have satisfied and others have not, and each unknown name. */
  List<Finding> findings(FetchTotals totals) {
    Map<String, Integer> unreported = new LinkedHashMap<>(unknown);
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < rules.size(); i++) {
      List<String> lacking = lacking(i, totals.satisfiedBy(i));
      // A rule that nobody satisfied has its finding, unless a known violation stands in for it.
      if (!lacking.isEmpty() && (totals.satisfied(i) > 0 || totals.wasOnlyViolated(i))) {
        findings.add(finding(i, lacking));
        lacking.forEach(unreported::remove);
      }
    }
    unreported.forEach((name, rule) -> findings.add(unknownName(name, rule)));
    return findings;
  }

  /** Such a name selects no attempt, so whatever is forbidden to it would pass. */
  private Finding unknownName(String name, int rule) {
    return new Finding(
        FindingCode.NOT_SEEN,
        null,
        "%s names the client '%s', which is not listed and was never seen"
            .formatted(rule == Finding.NO_RULE ? "--client" : "a rule", name),
        null,
        Senders.NONE,
        guess(name)
            + "check that it started, or list it under network.clients if it may stay silent",
        List.of(),
        0,
        rule);
  }

  private String guess(String name) {
    return Spelling.nearest(name, unknown.containsKey(name) ? names : Set.of())
        .map(nearest -> "did you mean '" + nearest + "'? Otherwise ")
        .orElse("");
  }

  private Finding finding(int index, List<String> lacking) {
    Rule rule = rules.get(index);
    String who = String.join(", ", lacking.subList(0, Math.min(MAX_SHOWN, lacking.size())));
    Set<String> ids = Set.copyOf(lacking);
    List<ClientId> machines =
        seen.stream().filter(machine -> ids.contains(machine.id())).limit(MAX_SHOWN).toList();
    String remedy =
        machines.isEmpty()
            ? guess(lacking.get(0))
                + "nothing came from "
                + lacking.get(0)
                + "; check that it started, and its name and addresses under network.clients"
            : "verify --client "
                + machines.get(0).id()
                + " shows what it did; to excuse it, list the others under the rule's client,"
                + " and add after it a rule with the same host and route, and optional: true"
                + (machines.stream().anyMatch(machine -> machine.name() == null)
                    ? ". If two addresses are one machine's, name it under network.clients"
                    : "");
    return new Finding(
        FindingCode.NOT_SEEN,
        rule.host().isExact() ? rule.host().host() : rule.host().toString(),
        rule.subject()
            + " was not fetched as expected by "
            + who
            + (lacking.size() > MAX_SHOWN ? " and " + (lacking.size() - MAX_SHOWN) + " more" : ""),
        rule.demand(),
        new Senders(List.of(), false, machines),
        remedy,
        List.of(),
        0,
        index);
  }
}
