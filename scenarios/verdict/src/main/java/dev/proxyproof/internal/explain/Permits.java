package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.dns.Resolver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario lets through, and the narrowest change to it that lets one more attempt through.
 */
final class Permits {
  private static final int MAX_NAMED = 5;

  private Permits() {}

  static boolean isProxyHost(Scenario scenario, Endpoint target) {
    return target.host().equals(Resolver.PROXY_HOST)
        || target.host().equals(scenario.proxy().host());
  }

  static boolean isReachable(Scenario scenario, Endpoint target) {
    return HostPattern.first(scenario.network().reachable(), target) != null;
  }

  /** The change that permits this direct attempt and no other port or protocol. */
  static String direct(Scenario scenario, Attempt attempt, Endpoint target) {
    boolean tcp = attempt.protocol().equals("tcp");
    String host = target.port() == 0 ? target.host() : target.toString();
    String protocol = attempt.protocol().equals("ip") ? "" : ", protocol: " + attempt.protocol();
    boolean judged =
        scenario.rules().stream().anyMatch(rule -> rule.matchesTarget(attempt, target.host()));
    boolean blocked =
        tcp
            && scenario.network().direct() != NetworkSettings.Direct.OPEN
            && !isReachable(scenario, target);
    return "add {host: \"%s\"%s, route: direct%s} to %sexpect%s"
        .formatted(
            host,
            protocol,
            tcp ? "" : ", optional: true",
            judged ? "the top of " : "",
            blocked ? ", and \"" + host + "\" to network.reachable" : "");
  }

  /** The regional name of a global AWS host, if these patterns have that one. */
  static @Nullable String regionalName(
      Scenario scenario, List<HostPattern> patterns, Endpoint target) {
    String regional =
        target
            .host()
            .replaceFirst(
                "\\b(s3|sts)\\.amazonaws\\.com$",
                "$1." + scenario.cloud().region() + ".amazonaws.com");
    return !regional.equals(target.host())
            && HostPattern.first(patterns, new Endpoint(regional, target.port())) != null
        ? regional
        : null;
  }

  static String some(List<?> hosts, boolean maybeMore) {
    String named =
        String.join(", ", hosts.stream().limit(MAX_NAMED).map(Object::toString).toList());
    return hosts.size() > MAX_NAMED
        ? named + (maybeMore ? " and at least " : " and ") + (hosts.size() - MAX_NAMED) + " more"
        : named;
  }
}
