package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.internal.policy.ClientSettings;
import dev.proxyproof.journal.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One entry of a scenario's {@code expect}. It is a {@link Rule} for each of its hosts. */
public record Expectation(
    @Key(value = "The hosts that it judges. Each of a list must be satisfied.", required = true)
        List<HostPattern> host,
    @Key("Only this path or glob.") @Nullable PathPattern path,
    @Key("Only this protocol: tcp, udp, icmp, sctp, or ip- and a number.")
        @Nullable String protocol,
    @Key("Only attempts from these names, addresses or ranges.") List<HostPattern> client,
    @Key("Every client must satisfy it for itself.") boolean eachClient,
    @Key(value = "The route that they must take.", required = true) Rule.Via route,
    @Key("The method that satisfies it.") @Nullable String method,
    @Key("The status that satisfies it.") @Nullable Integer status,
    @Key("The outcome that satisfies it.") @Nullable Outcome outcome,
    @Key("It need not be satisfied.") boolean optional) {

  public Expectation {
    if (host.isEmpty()) {
      throw BadInput.under("host", "the list is empty; name a host, or remove the rule");
    }
    if (protocol != null) {
      protocol = protocol(protocol);
      if (!protocol.equals("tcp") && path != null) {
        throw BadInput.under("path", "only requests over tcp have a path; remove path or protocol");
      }
    }
    if (client.stream()
        .anyMatch(
            each ->
                (Hosts.literal(each.host()) == null && !ClientSettings.isName(each.host()))
                    || each.port() != 0)) {
      throw BadInput.under(
          "client",
          "a client is an IP address or a range, such as 10.7.0.0/24, or a name, such as node-1");
    }
    if (eachClient && (optional || route == Rule.Via.NONE)) {
      throw BadInput.under(
          "eachClient",
          "this rule demands no fetch, and binds every client as it is; remove eachClient");
    }
    Rule.checkAnswer(route, method, status, outcome);
  }

  /** The rules of all these entries, in their order. */
  static List<Rule> rules(List<Expectation> entries) {
    List<Rule> rules = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      Expectation it = entries.get(i);
      for (HostPattern host : it.host) {
        rules.add(
            new Rule(
                host,
                it.path,
                it.route,
                it.method,
                it.status,
                it.outcome,
                it.optional,
                it.protocol,
                it.client,
                it.eachClient,
                i));
      }
    }
    return rules;
  }

  /** The value of a {@code protocol} key, as the journal spells it. */
  static String protocol(String written) {
    String name = written.strip().toLowerCase(Locale.ROOT);
    if (!name.matches("tcp|udp|icmp|sctp|ip-(?!(1|6|17|58|132)$)[1-9]\\d{0,2}")) {
      throw BadInput.under(
          "protocol", "protocol must be tcp, udp, icmp, sctp, or another's number, as in ip-47");
    }
    return name;
  }
}
