package dev.proxyproof.internal.lab;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The caller's own proxy, CA and cloud settings, which would make a run depend on the machine. */
public final class InheritedSettings {
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?i)(.*_)?(https?|ftps?|all|no|socks5?|wss?|grpc|rsync|auto)_?proxy"
              + "|(npm_config|yarn|pip|conda|cargo_http)_(proxy|ca|cafile|cert|ssl_verify)"
              + "|.*_(ca_?bundle|ca_?certs?(_file)?|cainfo|capath|ssl_cert_file)|ssl_cert_(file|dir)"
              + "|(aws|azure|arm|google|gce|gcloud|cloudsdk|msi|ecs|boto|kubernetes)_.*"
              + "|os_(auth|cloud|client|user|password|project|tenant|token|application|region).*"
              + "|identity_(endpoint|header|server_thumbprint)|imds_endpoint|kubeconfig"
              + "|res_options|localdomain|hostaliases|node_use_env_proxy");

  private static final List<String> JVM_OPTION_VARIABLES =
      List.of(
          "JAVA_TOOL_OPTIONS",
          "JDK_JAVA_OPTIONS",
          "_JAVA_OPTIONS",
          "JAVA_OPTS",
          "MAVEN_OPTS",
          "GRADLE_OPTS");

  private static final Pattern JVM_OPTION =
      Pattern.compile(
          "[\"']?-D((https?|ftp)\\.(proxy|nonProxy)|socksProxy|java\\.net\\.useSystemProxies"
              + "|javax\\.net\\.ssl\\.trustStore|aws\\.).*",
          Pattern.DOTALL);

  /** One option, with any quoted parts. */
  private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+'|\\S)++");

  private InheritedSettings() {}

  public static void dropFrom(Map<String, String> variables) {
    variables
        .keySet()
        .removeIf(
            name -> VARIABLE.matcher(name).matches() || WorkloadTrust.VARIABLES.contains(name));
    for (String name : JVM_OPTION_VARIABLES) {
      variables.computeIfPresent(name, (unused, options) -> withoutNetworkOptions(options));
    }
  }

  private static @Nullable String withoutNetworkOptions(String options) {
    List<String> kept =
        WORD.matcher(options)
            .results()
            .map(java.util.regex.MatchResult::group)
            .filter(option -> !JVM_OPTION.matcher(option).matches())
            .toList();
    return kept.isEmpty() ? null : String.join(" ", kept);
  }
}
