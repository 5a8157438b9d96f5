package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.tls.RevocationService;
import dev.proxyproof.journal.Outcome;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Remedies where one of a site's peculiarities is the cause. Each is null where none is. */
final class SiteRemedy {
  private SiteRemedy() {}

  static @Nullable String bypass(
      ProxySettings proxy, Map<String, String> settings, Endpoint target) {
    if (RevocationService.isHost(target.host())) {
      return "this is a check whether a certificate is revoked, which the TLS library makes with an HTTP client of its own;"
          + " give that client the proxy too (the JDK's takes it from http.proxyHost and http.proxyPort alone)";
    }
    if (!"pac".equals(settings.get("proxyEnv"))) {
      return null;
    }
    String entry = NoProxyDialect.INTENDED.covering(settings.getOrDefault("noProxy", ""), target);
    boolean usersFile = proxy.pac().content() != null;
    if (entry != null && !usersFile) {
      return "the PAC file says DIRECT for it, by the entry \"%s\" of run.noProxy; remove that, or if the host is meant to go direct, add {host: \"%s\", route: direct} to expect"
          .formatted(entry, target.host());
    }
    return (usersFile
            ? "see whether your PAC file says DIRECT for it, which the lab cannot tell. Otherwise: "
            : "")
        + "this site names its proxy only in a PAC file (auto_proxy, and http://wpad/wpad.dat), and this fetch did not use that proxy;"
        + " make the program evaluate the file, as libproxy and proxy-vole do, or give it a proxy setting that users can fill in";
  }

  static @Nullable String failure(NetworkSettings network, Attempt attempt) {
    String host = String.valueOf(attempt.host());
    if (network.metadata() == NetworkSettings.Metadata.SILENT
        && attempt.outcome() == Outcome.BLOCKED
        && attempt.protocol().equals("tcp")
        && Hosts.isMetadata(host)) {
      return "the metadata address is silent here, as it is off a cloud; make the client give up on it quickly, or not ask (for AWS's SDKs, AWS_EC2_METADATA_DISABLED=true)";
    }
    if (Objects.requireNonNullElse(attempt.detail(Detail.RULE), "")
        .startsWith("proxy.reachesPrivate")) {
      return "the proxy cannot reach private addresses; put %s on the client's no-proxy list and in network.reachable, and allow it with {host: \"%s\", route: direct}"
          .formatted(host, host);
    }
    return null;
  }

  /**
   * What goes before the usual remedy for a refused certificate. The lab cannot see which check
   * failed.
   */
  static String sloppyCertificate(ProxySettings proxy, Attempt attempt) {
    return proxy.intercept().isSloppy() && "corporate".equals(attempt.detail(Detail.CA))
        ? "the certificate had no key identifiers, as from many appliances. If the client's error is 'Missing Authority Key Identifier', it verifies strictly,"
            + " as Python does from 3.13 on; clear ssl.VERIFY_X509_STRICT from its context's verify_flags, or let users do so. Otherwise: "
        : "";
  }
}
