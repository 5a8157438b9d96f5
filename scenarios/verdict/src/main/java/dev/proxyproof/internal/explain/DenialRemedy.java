package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What to do about an attempt that the proxy's policy refused. */
record DenialRemedy(Scenario scenario, Attempt attempt) {
  /** Null where the setting that refused it is not known. */
  @Nullable String remedy() {
    String rule = Objects.requireNonNullElse(attempt.detail(Detail.RULE), "");
    if (rule.contains("connectPorts")) {
      OtherProtocol other = OtherProtocol.of(attempt);
      return "%sCONNECT to port %d is not allowed; %s, or add %d to proxy.connectPorts"
          .formatted(
              other == null ? "" : other.identify(attempt) + ", and ",
              attempt.port(),
              attempt.port() == 80
                  ? "send plain HTTP to the proxy without a tunnel"
                  : "reach the service on port "
                      + Permits.some(scenario.proxy().connectPorts(), false),
              attempt.port());
    }
    if (rule.startsWith("proxy.allow")) {
      return notAllowed(new Endpoint(String.valueOf(attempt.host()), attempt.port()));
    }
    return rule.startsWith("proxy.deny")
        ? "it is refused by " + rule + "; stop fetching from the host, or remove that entry"
        : null;
  }

  private String notAllowed(Endpoint target) {
    String address = attempt.detail(Detail.ADDRESS);
    if (address != null && !address.equals(target.host())) {
      return "the client resolved %s itself, and asked the proxy for its address, %s; make it send the host's name"
          .formatted(target.host(), address);
    }
    if (address != null || Destination.isSynthetic(target.host())) {
      return "the client asked the proxy for an address, which the allow list lacks; make it send the host's name";
    }
    if (Permits.isProxyHost(scenario, target)) {
      return "the client asked the proxy for the proxy itself, so it has been given the proxy twice; take one setting away";
    }
    String regional = Permits.regionalName(scenario, scenario.proxy().allow(), target);
    if (regional != null) {
      return "the proxy allows only the regional name; make the program use " + regional;
    }
    boolean otherPort =
        scenario.proxy().allow().stream().anyMatch(each -> each.matchesHost(target.host()));
    return "the proxy's allow list lacks %s; do without it, or if the site will allow it, add \"%s\" to proxy.allow"
        .formatted(otherPort ? "this port" : "it", otherPort ? target : target.host());
  }
}
