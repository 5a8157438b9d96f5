package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.net.Hosts;
import org.jspecify.annotations.Nullable;

/**
 * The route that one Ignition release gives a request, and why.
 *
 * @param variables the process's proxy variables, which only the clouds' own clients read
 * @param configured the {@code ignition.proxy} that is in force
 * @param dropped whether an earlier config of the chain had a proxy
 */
public record FetchRoutes(
    IgnitionRelease release, GoProxy variables, GoProxy configured, boolean dropped) {
  /**
   * A decision.
   *
   * @param proxy null for a direct request
   * @param remedy how to make it take the other route
   * @param surprising whether it goes around a proxy that the config's author meant it to use
   */
  public record Way(@Nullable GoUrl proxy, String why, String remedy, boolean surprising) {}

  /** As Ignition starts, before any config. */
  public static FetchRoutes initial(IgnitionRelease release, GoProxy variables) {
    return new FetchRoutes(release, variables, GoProxy.NONE, false);
  }

  /** Each config's section replaces the last one's, even when it is empty. */
  public FetchRoutes with(GoProxy next) {
    return new FetchRoutes(release, variables, next, dropped || configured.isSet());
  }

  /** For http and https URLs. */
  public Way http(GoUrl url) {
    if (Hosts.isLoopback(url.host()) && !url.host().endsWith(".localhost")) {
      return new Way(null, "Go never proxies loopback", "use a name that is not loopback", false);
    }
    if (!configured.isSet()) {
      return dropped
          ? new Way(
              null,
              "the config in force has no ignition.proxy; an earlier config's is not inherited here",
              "repeat ignition.proxy in the config that names this URL",
              true)
          : new Way(
              null,
              "the config has no ignition.proxy, and Ignition ignores proxy variables",
              "add ignition.proxy with httpProxy and httpsProxy (config version 3.1.0 or later)",
              false);
    }
    String exemption = configured.exemption(url);
    if (exemption != null) {
      return new Way(
          null,
          "ignition.proxy.noProxy has '" + exemption + "'",
          "remove or narrow that entry",
          false);
    }
    GoUrl proxy = configured.forScheme(url.scheme(), release.fallsBackToHttpProxy());
    if (proxy != null) {
      return new Way(
          proxy,
          "no entry of ignition.proxy.noProxy matches it",
          "add " + url.host() + " there",
          false);
    }
    return url.scheme().equals("https")
        ? new Way(
            null,
            "from Ignition 2.15, https URLs no longer fall back to httpProxy",
            "set ignition.proxy.httpsProxy too",
            true)
        : new Way(null, "http URLs use only httpProxy", "set ignition.proxy.httpProxy too", true);
  }

  /** For the request that finds a bucket's region. */
  public Way s3Region(GoUrl url) {
    return release.sharesClientWithS3() ? http(url) : oldS3(byVariables(url));
  }

  /** For the requests that read an S3 object. */
  public Way s3Object(GoUrl url) {
    return release.sharesClientWithS3() ? http(url) : oldS3(null);
  }

  private Way oldS3(@Nullable GoUrl proxy) {
    return new Way(
        proxy,
        "before Ignition 2.23, s3:// and arn: URLs ignore ignition.proxy",
        "use a presigned https URL, Ignition 2.23 or later, or an S3 VPC endpoint",
        configured.isSet());
  }

  /** For the metadata calls of the clouds' own clients. */
  public Way metadata(GoUrl url) {
    return new Way(
        byVariables(url),
        "the cloud's own client follows the proxy variables",
        "add " + url.host() + " to NO_PROXY",
        false);
  }

  /** For the first try of a blob on Azure. */
  public Way azureBlob(GoUrl url) {
    return new Way(
        byVariables(url),
        "from Ignition 2.21, a machine on Azure with a managed identity first tries /container/file with Azure's own client, which ignores ignition.proxy",
        "store it as /container/folder/file, with a SAS if it is private, or let the network reach "
            + url.host(),
        configured.isSet());
  }

  /** For Google's storage client. */
  public Way cloudStorage(GoUrl url) {
    return new Way(
        byVariables(url),
        "the cloud's own storage client ignores ignition.proxy",
        "serve it from an https URL that Ignition fetches itself, or let the network reach "
            + url.host(),
        configured.isSet());
  }

  public Way tftp() {
    return new Way(
        null,
        "TFTP is UDP, which no HTTP proxy carries",
        "serve it over http or https",
        configured.isSet());
  }

  private @Nullable GoUrl byVariables(GoUrl url) {
    return variables.exemption(url) == null ? variables.forScheme(url.scheme(), false) : null;
  }
}
