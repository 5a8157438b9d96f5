package dev.proxyproof.internal.explain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remedies for a virtual machine, whose programs get their settings from its image and user data.
 */
final class GuestRemedy {
  private static final String CLOUD_INIT =
      "cloud-init fetches #include before it applies any user data, so no proxy that is set there helps;"
          + " put the content into the user data, or give cloud-init's units http_proxy and https_proxy in the image,"
          + " which run.proxyEnv: true stands in for";
  private static final String APT =
      "give apt the proxy in the user data, as apt: {http_proxy: \"${proxy.url}\", https_proxy: \"${proxy.url}\"}";
  private static final String SCRIPT =
      "export http_proxy, https_proxy and no_proxy at the top of runcmd or the script, or set them with Environment= in the unit;"
          + " neither reads /etc/environment";

  private GuestRemedy() {}

  /**
   * For a direct attempt or a look-up, which has no user agent. Null unless the workload is a VM.
   */
  static @Nullable String direct(Evidence evidence, String host, @Nullable String userAgent) {
    if (!evidence.isGuest()) {
      return null;
    }
    String ignition =
        userAgent == null && ran(evidence, "Ignition/")
            ? "If it was Ignition: " + Clients.whyIgnitionDials(host)
            : null;
    if (evidence.settings().keySet().stream()
        .anyMatch(key -> key.matches("(?i)env\\.https?_proxy"))) {
      return "the guest's units were offered proxy variables, and this client did not use them;"
          + " see whether it reads them, and whether its unit, sudo or the user data drops them."
          + " A disk takes them only under systemd 252 to 257"
          + (ignition == null ? "" : ". " + ignition);
    }
    if (userAgent != null) {
      return userAgent.startsWith("Cloud-Init/")
          ? CLOUD_INIT
          : userAgent.contains("APT-HTTP/")
              ? APT
              : "a machine has no proxy variables until it is given them; " + SCRIPT;
    }
    List<String> causes = new ArrayList<>();
    if (ignition != null) {
      causes.add(ignition);
    }
    if (ran(evidence, "Cloud-Init/")) {
      causes.add("If it was an #include: " + CLOUD_INIT);
      causes.add("If it was apt, " + APT);
    }
    causes.add("For a script or a unit, " + SCRIPT);
    return "the lab cannot see which of the guest's programs it was; with network.direct: open, its user agent may tell. "
        + String.join(". ", causes);
  }

  private static boolean ran(Evidence evidence, String agent) {
    return evidence.userAgents().stream().anyMatch(each -> each.startsWith(agent));
  }

  /** For a refused certificate. Null unless the workload is a VM. */
  static @Nullable String untrusted(Evidence evidence, boolean corporate) {
    if (!evidence.isGuest()) {
      return null;
    }
    String trust = evidence.settings().getOrDefault("trust", "");
    String ca = corporate ? "the corporate CA" : "the lab's CA";
    String add =
        ran(evidence, "Ignition/")
            ? "add it to ignition.security.tls.certificateAuthorities"
            : "add it to the guest's roots from its user data, as ca_certs does";
    return trust.equals("none") || (corporate && trust.equals("public"))
        ? "the guest was not given "
            + ca
            + "; "
            + add
            + ", or set run.trust: system for an image that has it"
        : "the guest was offered "
            + ca
            + ", which reaches the system's bundle under systemd 252 or later, and Go programs in run.vm.initrd;"
            + " in any other guest, "
            + add
            + ". A client may also have roots of its own";
  }
}
