package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a workload used what a network is about. If not, its pass there would prove nothing. */
public final class NetworkUse {
  private NetworkUse() {}

  /** Null when the workload's fetches are a reason to try the network. */
  public static @Nullable String whyNotApplicable(Network network, Scenario scenario, Reach reach) {
    return switch (network.about().uses()) {
      case ANYTHING -> null;
      case PROXY ->
          any(reach, Reach.Target::needsProxy) ? null : "the workload has no fetch for the proxy";
      case TLS ->
          any(reach, each -> each.needsProxy() && each.isSecure())
              ? null
              : "the workload sends no TLS through the proxy";
      case AWS_METADATA ->
          scenario.cloud().provider() == CloudSettings.Provider.AWS
                  && any(reach, each -> Hosts.isMetadata(each.host()))
              ? null
              : "the workload does not use AWS's metadata";
    };
  }

  /**
   * Null when the run in this network shows each of its features in use.
   *
   * @param scenario with the network applied
   */
  public static @Nullable String whyUnproved(Network network, Scenario scenario, Reach run) {
    if (network.isPlain()) {
      return null;
    }
    if (network.about().ending() == Network.Ending.FAILS) {
      return any(run, Reach.Target::wasStoppedOnItsRoute)
          ? null
          : "no fetch was refused on its permitted route";
    }
    Network.Uses uses = network.about().uses();
    if ((uses == Network.Uses.PROXY || uses == Network.Uses.TLS)
        && !any(run, Reach.Target::reachedByProxy)) {
      return "no fetch got through the proxy";
    }
    if (uses == Network.Uses.TLS && !any(run, each -> each.reachedByProxy() && each.isSecure())) {
      return "no TLS got through the proxy";
    }
    if (network.faultCount() > 0 && !run.metFaultAmongFirst(network.faultCount())) {
      return "no fetch met the network's fault";
    }
    return Stream.of(Reach.Feature.values())
        .filter(feature -> turnsOn(network, scenario.proxy(), feature) && !run.used(feature))
        .map(NetworkUse::unused)
        .findFirst()
        .orElse(null);
  }

  private static boolean turnsOn(Network network, ProxySettings proxy, Reach.Feature feature) {
    return switch (feature) {
      case LOGIN -> network.sets("proxy.auth");
      case SOCKS -> network.sets("proxy.socks") && proxy.socks() != ProxySettings.Socks.FALSE;
      case PAC_FILE -> network.sets("proxy.pac") && proxy.pac().enabled();
      case INTERCEPTION -> network.sets("proxy.intercept") && proxy.intercept().enabled();
      case HOP_LIMIT -> network.sets("cloud.aws.hopLimit");
    };
  }

  private static String unused(Reach.Feature feature) {
    return switch (feature) {
      case LOGIN -> "the workload never logged in to the proxy";
      case SOCKS -> "no fetch went by SOCKS";
      case PAC_FILE -> "the workload found the proxy without the PAC file";
      case INTERCEPTION -> "no request was intercepted";
      case HOP_LIMIT -> "the workload asked for no IMDSv2 token";
    };
  }

  private static boolean any(Reach reach, Predicate<Reach.Target> test) {
    return reach.targets().values().stream().anyMatch(test);
  }
}
