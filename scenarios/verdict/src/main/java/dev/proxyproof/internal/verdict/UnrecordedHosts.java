package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The rules that forbid direct connections which their lab would not have recorded. */
final class UnrecordedHosts {
  /**
   * An error for a rule that names such a host, or has a wildcard around one that is passed
   * through. A note for a rule that takes one in only by the way.
   */
  final List<Finding> findings = new ArrayList<>();

  UnrecordedHosts(List<Rule> rules, Collection<Coverage> coverages) {
    for (int i = 0; i < rules.size(); i++) {
      if (!rules.get(i).route().permits(Route.DIRECT)
          && !Hosts.isMetadata(rules.get(i).host().host())) {
        for (Coverage coverage : coverages) {
          check(rules, i, coverage);
        }
      }
    }
  }

  private void check(List<Rule> rules, int index, Coverage coverage) {
    Rule rule = rules.get(index);
    HostPattern hosts = rule.host();
    // Outside the JVM the proxy's loopback is another machine's, which no direct connection
    // reaches.
    boolean loopback =
        Hosts.isLoopback(hosts.host())
            && !hosts.isCatchAll()
            && (rule.route() == Rule.Via.NONE || coverage.placement().sharesLoopback());
    List<HostPattern> own = judgedBy(rules, index, coverage.ownHosts());
    if (loopback || (hosts.isExact() && !own.isEmpty())) {
      add(
          hosts,
          rule,
          index,
          "put that server behind a real name with web: {NAME: {forward: URL}}");
    } else if (!hosts.isCatchAll()) {
      own.forEach(host -> note(host, rule, index, "is the lab's own machine"));
    }
    for (HostPattern host : judgedBy(rules, index, coverage.passedThrough())) {
      if (hosts.isCatchAll()) {
        note(host, rule, index, "is passed through");
      } else {
        add(
            hosts.covers(host) ? host : hosts,
            rule,
            index,
            host
                + " is Docker's host or in -Dproxyproof.passThrough; name only hosts that are recorded");
      }
    }
  }

  /** Those of the hosts that this rule would judge, as no earlier one takes them. */
  private static List<HostPattern> judgedBy(List<Rule> rules, int index, List<HostPattern> hosts) {
    return hosts.stream()
        .filter(rules.get(index).host()::overlaps)
        .filter(
            host ->
                rules.subList(0, index).stream()
                    .noneMatch(earlier -> earlier.isUnconditional() && earlier.host().covers(host)))
        .toList();
  }

  private void note(HostPattern host, Rule rule, int index, String why) {
    findings.add(
        new Finding(
            FindingCode.UNRECORDED_HOST,
            host.host(),
            "the rule for " + rule.host() + " cannot see " + host + ", which " + why,
            null,
            Senders.NONE,
            "if direct connections to it are fine, say so ahead of that rule with {host: \""
                + host
                + "\", route: direct, optional: true}",
            List.of(),
            0,
            index));
  }

  private void add(HostPattern host, Rule rule, int index, String remedy) {
    findings.add(
        new Finding(
            FindingCode.BLIND_SPOT,
            null,
            "the lab does not record direct connections to " + host,
            rule.host().equals(host) ? null : rule.toString(),
            Senders.NONE,
            remedy + "; or set allowBlindSpots: true to judge the proxied traffic alone",
            List.of(),
            0,
            index));
  }
}
