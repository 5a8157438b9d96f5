package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.policy.ProxySettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remedies where a login in a proxy's URL is not percent-encoded. Each is null where it is. */
final class UnencodedLogin {
  private static final String ENCODE =
      "percent-encode the user and the password: # as %23, / as %2F, ? as %3F and @ as %40";

  private UnencodedLogin() {}

  /** For a client that dialled or looked up this host. */
  static @Nullable String mistakenFor(ProxySettings proxy, String host) {
    ProxySettings.Auth auth = proxy.auth();
    if (auth == null) {
      return null;
    }
    // Any of these characters ends a URL's authority.
    String[] parts = (auth.user() + ":" + auth.password()).split("[#/?]", 2);
    return parts.length == 2 && parts[0].replaceAll(".*@|:.*", "").equalsIgnoreCase(host)
        ? "a URL parser takes this for the proxy's host if the proxy's login is not encoded;"
            + " wherever the client is given its proxy, "
            + ENCODE
        : null;
  }

  /**
   * @param evenAnAt whether a bare {@code @} counts, which many clients forgive
   */
  static @Nullable String in(
      WorkloadProxySettings given, List<String> variables, boolean evenAnAt) {
    List<String> faulty =
        variables.stream()
            .filter(
                name ->
                    given.loginFault(name).equals("delimiter")
                        || (evenAnAt && given.loginFault(name).equals("at")))
            .toList();
    return faulty.isEmpty()
        ? null
        : "the login in %s has a character that URLs reserve; %s"
            .formatted(String.join(", ", faulty), ENCODE);
  }
}
