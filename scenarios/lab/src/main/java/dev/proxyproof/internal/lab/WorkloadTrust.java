package dev.proxyproof.internal.lab;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.tls.TrustRoots;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/** The certificates that a workload trusts under {@code run.trust}. */
public final class WorkloadTrust {
  /** Variables that name a PEM bundle. */
  public static final List<String> VARIABLES =
      List.of(
          "SSL_CERT_FILE",
          "CURL_CA_BUNDLE",
          "REQUESTS_CA_BUNDLE",
          "AWS_CA_BUNDLE",
          "NODE_EXTRA_CA_CERTS",
          "GIT_SSL_CAINFO",
          "PIP_CERT",
          "CARGO_HTTP_CAINFO",
          "DENO_CERT",
          "HTTPLIB2_CA_CERTS",
          "CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE",
          "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH");

  /** The system's bundle: on Debian and Alpine, on Red Hat's systems, and on SUSE. */
  public static final List<String> SYSTEM_BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem");

  private WorkloadTrust() {}

  /** What the file of these certificates is called among those that the workload may read. */
  public static String fileName(RunSettings.Trust trust, String suffix) {
    return "trust-" + EnumNames.of(trust) + suffix;
  }

  /** Those that a JVM is given. It does not read the system's bundle. */
  public static List<X509Certificate> forJvm(LabCore lab) {
    return lab.scenario().run().trust() == RunSettings.Trust.SYSTEM ? List.of() : certificates(lab);
  }

  /** Empty under {@code trust: none}. With real upstreams, this JVM's public roots are included. */
  public static List<X509Certificate> certificates(LabCore lab) {
    return certificates(lab, lab.scenario().run().trust());
  }

  static List<X509Certificate> certificates(LabCore lab, RunSettings.Trust trust) {
    List<X509Certificate> roots = new ArrayList<>();
    if (trust != RunSettings.Trust.NONE) {
      roots.add(lab.authorities().lab().certificate());
      if (trust != RunSettings.Trust.PUBLIC) {
        roots.add(lab.authorities().corporate().certificate());
      }
      if (!lab.scenario().proxy().upstream().isEmpty()) {
        roots.addAll(TrustRoots.byDefault().roots());
      }
    }
    return roots;
  }
}
