package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.FileKind;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.check.Templates;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.openshift.ignition.DataUrl;
import dev.proxyproof.internal.openshift.ignition.GoProxy;
import dev.proxyproof.internal.simulator.ignition.Stubs;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An install-config.yaml that has been read and checked. It never holds the pull secret.
 *
 * @param platformNoProxy what the installer adds to the no-proxy list on this platform
 */
public record InstallConfig(
    String name,
    String baseDomain,
    String platform,
    @Nullable String region,
    @Nullable String apiVip,
    ClusterNetworks networks,
    List<String> platformNoProxy,
    GoProxy proxy,
    List<X509Certificate> trustBundle) {

  /** The platforms whose bootstrap machine starts from a stub, and whose machines have metadata. */
  private static final Set<String> CLOUDS = Set.of("aws", "azure", "gcp", "openstack");

  /** Reads the text and records every problem. With errors, the result has what could be read. */
  public static @Nullable InstallConfig read(String text, SourceLocation place, Problems problems) {
    try {
      FileKind kind = FileKind.of(text, place);
      if (kind != FileKind.INSTALL_CONFIG) {
        throw kind.refusal(place, FileKind.INSTALL_CONFIG);
      }
      Templates.warn(text, place, problems);
      return new InstallReader(text).read(problems.root(Documents.parse(text, place)));
    } catch (BadInput e) {
      problems.add(Problem.of(e, place, "correct that line"));
      return null;
    }
  }

  static boolean isCloud(String platform) {
    return CLOUDS.contains(platform);
  }

  String internalApi() {
    return "api-int." + name + "." + baseDomain;
  }

  /** The cluster's {@code status.noProxy}; empty without a proxy. */
  public List<String> effectiveNoProxy() {
    if (!proxy.isSet() || proxy.noProxy().equals(List.of("*"))) {
      return proxy.isSet() ? proxy.noProxy() : List.of();
    }
    Set<String> all = new TreeSet<>(List.of("127.0.0.1", "localhost", ".svc", ".cluster.local"));
    if (!name.isEmpty() && !baseDomain.isEmpty()) {
      all.add(internalApi());
    }
    Stream.of(
            networks.machine(),
            networks.service(),
            networks.cluster(),
            platformNoProxy,
            proxy.noProxy())
        .forEach(all::addAll);
    return List.copyOf(all);
  }

  /**
   * The bootstrap stub. It gets the user's own no-proxy entries only, not the effective list. On
   * OpenStack its CAs come from clouds.yaml, not from the bundle.
   */
  String stub(String source, UnaryOperator<String> proxyUrls, List<String> moreAuthorities) {
    Node section =
        Node.object()
            .with(
                "httpProxy", proxy.httpProxy() == null ? null : proxyUrls.apply(proxy.httpProxy()))
            .with(
                "httpsProxy",
                proxy.httpsProxy() == null ? null : proxyUrls.apply(proxy.httpsProxy()))
            .with("noProxy", proxy.noProxy().isEmpty() ? null : proxy.noProxy());
    boolean openStack = platform.equals("openstack") || platform.equals("powervc");
    Stream<String> bundle = trustBundle.stream().map(DataUrl::of);
    return Stubs.bootstrap(
        source,
        openStack || platform.equals("aws"),
        openStack ? List.of() : Stream.concat(bundle, moreAuthorities.stream()).toList(),
        section);
  }
}
