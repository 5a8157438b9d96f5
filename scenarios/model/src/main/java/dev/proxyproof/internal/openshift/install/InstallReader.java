package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.check.Setting;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.openshift.ignition.GoProxy;
import dev.proxyproof.internal.openshift.ignition.PemBundle;
import dev.proxyproof.internal.simulator.cloud.common.AzureSettings;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Goes through an install-config.yaml once, handing each part to its checks. */
final class InstallReader {
  /** A name in the sense of DNS-1123. */
  private static final Pattern LABEL = Pattern.compile("[a-z\\d]([a-z\\d-]*[a-z\\d])?");

  private static final int AWS_USER_DATA_BYTES = 16_000;
  private static final int PRESIGNED_URL_BYTES = 350;
  private static final List<String> CHECKED_KEYS =
      List.of("proxy", "sshKey", "fips", "additionalTrustBundle", "additionalTrustBundlePolicy");

  private final List<String> lines;

  InstallReader(String text) {
    lines = text.lines().toList();
  }

  InstallConfig read(Setting root) {
    Setting platforms = root.get("platform");
    List<String> named = platforms.keys();
    String platform = named.isEmpty() ? "none" : named.get(0).toLowerCase(Locale.ROOT);
    if (named.size() > 1) {
      platforms.error(
          "it names " + String.join(" and ", named),
          "keep one platform, and indent its keys under it");
    }
    Setting details = platforms.get(platform);
    String region = domain(details.get("region"));
    ClusterNetworks networks = NetworkChecks.read(root.get("networking"), platform);
    GoProxy proxy =
        new ProxyChecks(networks, InstallConfig.isCloud(platform)).read(root.get("proxy"));
    NodeAddresses nodes = new NodeAddresses(platform, networks, proxy);
    InstallConfig config =
        new InstallConfig(
            domain(root.get("metadata").get("name")),
            domain(root.get("baseDomain")),
            platform,
            region.isEmpty() ? null : region,
            nodes.check(details, root.get("networking").get("machineNetwork")),
            networks,
            platformNoProxy(platform, region, details),
            proxy,
            trustBundle(root));
    boolean fips = root.get("fips").textOr("").matches("(?i)true|yes|on|y");
    SshKeyChecks.check(root.get("sshKey"), fips, byLine(root.get("sshKey")));
    if (platform.equals("baremetal")) {
      details.get("hosts").items().forEach(BootModes::check);
    }
    checkStubSize(config, root.get("additionalTrustBundle"));
    checkTopLevel(root);
    return config;
  }

  static boolean isDomain(String text) {
    return text.length() <= 253
        && Stream.of(text.split("\\.", -1)).allMatch(label -> LABEL.matcher(label).matches());
  }

  private static String domain(Setting setting) {
    String text = setting.textOr("").replaceFirst("\\.$", "");
    if (!text.isEmpty() && !isDomain(text)) {
      setting.error("this is not a DNS name", "use lower-case letters, digits, hyphens and dots");
      return "";
    }
    return text;
  }

  private static List<String> platformNoProxy(String platform, String region, Setting details) {
    List<String> entries = new ArrayList<>();
    if (InstallConfig.isCloud(platform) || platform.equals("powervc")) {
      entries.add("169.254.169.254");
    }
    if (platform.equals("aws") && !region.isEmpty()) {
      entries.add(
          region.equals("us-east-1") ? ".ec2.internal" : "." + region + ".compute.internal");
    } else if (platform.equals("gcp")) {
      entries.addAll(List.of("metadata", "metadata.google.internal", "metadata.google.internal."));
    } else if (platform.equals("azure")) {
      String cloud = details.get("cloudName").textOr("AzurePublicCloud");
      if (!cloud.equals("AzurePublicCloud")) {
        entries.add(AzureSettings.WIRE_SERVER);
      }
      // The installer adds the URL as it is written, not its host.
      String endpoint = details.get("armEndpoint").textOr("");
      if (cloud.equals("AzureStackCloud") && endpoint.matches("[^\\s@,]+")) {
        entries.add(endpoint);
      }
    }
    return entries;
  }

  private List<X509Certificate> trustBundle(Setting root) {
    Setting policy = root.get("additionalTrustBundlePolicy");
    List<String> policies = List.of("Proxyonly", "Always");
    if (!policies.contains(policy.textOr("Proxyonly"))) {
      policy.error(
          "unsupported value '" + policy.text() + "'",
          Spelling.suggest(policy.textOr(""), policies));
    }
    Setting bundle = root.get("additionalTrustBundle");
    List<X509Certificate> certificates = new ArrayList<>();
    for (PemBundle.Block block : PemBundle.blocks(bundle.textOr(""))) {
      Setting at = byLine(bundle).apply(block.line());
      X509Certificate certificate = block.certificate();
      if (certificate == null) {
        at.error(
            block.fault(),
            "paste whole PEM certificates under 'additionalTrustBundle: |', indented alike, with nothing after the last");
        continue;
      }
      Instant end = certificate.getNotAfter().toInstant();
      if (end.isBefore(Instant.now())) {
        at.warn(
            "the certificate of " + certificate.getSubjectX500Principal() + " expired at " + end,
            "replace it; the installer accepts it, but TLS will not");
      }
      if (certificates.contains(certificate)) {
        at.warn(
            "this certificate is in the bundle twice",
            "remove it; Ignition refuses a stub with a repeated CA");
      }
      certificates.add(certificate);
    }
    return certificates;
  }

  private static void checkStubSize(InstallConfig config, Setting bundle) {
    int size = config.stub("", url -> url, List.of()).length() + PRESIGNED_URL_BYTES;
    if (config.platform().equals("aws") && size > AWS_USER_DATA_BYTES) {
      bundle.error(
          "it makes the bootstrap stub about "
              + size
              + " bytes, and AWS user data holds "
              + AWS_USER_DATA_BYTES,
          "keep only the CAs that the proxy and the mirror need");
    }
  }

  /** Samples often leave these out, and the installer itself says so at once, so they only warn. */
  private static void checkTopLevel(Setting root) {
    for (Setting required :
        List.of(
            root.get("baseDomain"),
            root.get("metadata").get("name"),
            root.get("platform"),
            root.get("pullSecret"))) {
      if (!required.isPresent()) {
        required.atLine(0).warn("it is missing", "add it; the installer requires it");
      }
    }
    Setting secret = root.get("pullSecret");
    if (secret.isPresent() && !(secret.plain() instanceof String text && isPullSecret(text))) {
      secret.warn(
          "this is not a string of JSON with \"auths\" in it",
          "paste the whole pull secret between single quotes");
    }
    for (String key : root.keys()) {
      if (key.matches("(?i)(https?|no)_?proxy")) {
        root.get(key)
            .error(
                "it has no effect at the top level",
                "indent it under 'proxy:', as httpProxy, httpsProxy or noProxy");
      }
      if (key.matches("(?i)(machine|cluster|service)(Networks?|CIDR)")) {
        root.get(key).warn("it has no effect at the top level", "indent it under 'networking:'");
      } else if (isTypoOf(key, "networking") || key.matches("(?i)networks?")) {
        root.get(key).warn("this key is unknown, and has no effect", "did you mean 'networking'?");
      }
      for (String checked : CHECKED_KEYS) {
        if (isTypoOf(key, checked) || differsInOneLetter(key, checked)) {
          root.get(key)
              .error(
                  "this key is unknown, so its value goes unchecked and unused",
                  "did you mean '" + checked + "'?");
        }
      }
    }
  }

  private static boolean differsInOneLetter(String key, String known) {
    return key.length() == known.length()
        && IntStream.range(0, key.length())
                .filter(i -> !key.regionMatches(true, i, known, i, 1))
                .count()
            == 1;
  }

  /** The same letters, in another order or with a plural or separators. */
  private static boolean isTypoOf(String key, String known) {
    UnaryOperator<String> letters =
        word ->
            Arrays.toString(
                word.toLowerCase(Locale.ROOT)
                    .replaceAll("[_-]|s$", "")
                    .chars()
                    .sorted()
                    .distinct()
                    .toArray());
    return !key.equalsIgnoreCase(known) && letters.apply(key).equals(letters.apply(known));
  }

  private static boolean isPullSecret(String text) {
    try {
      return Json.parse(text, "pullSecret").get("auths") != null;
    } catch (BadInput e) {
      return false;
    }
  }

  /**
   * Finds each line of a value in the file, counting from 0. Only a literal block has lines of its
   * own in the file.
   */
  private IntFunction<Setting> byLine(Setting value) {
    int line = value.place().line();
    boolean literal =
        line >= 1
            && line <= lines.size()
            && lines.get(line - 1).matches("[^:]*:\\s+\\|[-+\\d]*\\s*(#.*)?");
    return index -> literal ? value.atLine(line + 1 + index) : value;
  }
}
