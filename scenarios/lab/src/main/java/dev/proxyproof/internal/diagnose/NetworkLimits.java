package dev.proxyproof.internal.diagnose;

import dev.proxyproof.internal.networks.Network;
import java.util.Locale;

/** Tells a fix from a change that would only turn a matrix's network into another. */
final class NetworkLimits {
  private NetworkLimits() {}

  /**
   * @param failed the run in that network, without any change
   */
  static boolean undoes(Change change, Network network, Rerun failed) {
    String name = change.variable();
    String value = String.valueOf(change.value());
    if (network.overlay().at("run.env").get(name) != null
        || network.overlay().field("run").texts("unset").contains(name)) {
      return true;
    }
    if (name.toLowerCase(Locale.ROOT).equals("no_proxy")) {
      return network.sets("run.noProxy")
          || (network.sets("run.proxyEnv") && !failed.settings().containsKey("env." + name));
    }
    // Such a network is about how the program finds the proxy, so a trial may not tell it.
    if (value.equals(Suggestions.PROXY_URL) || value.contains(".proxyHost=")) {
      return network.sets("run.proxyEnv");
    }
    return network.sets("run.trust")
        && (value.startsWith("${caBundle") || value.contains("${trustStore"));
  }
}
