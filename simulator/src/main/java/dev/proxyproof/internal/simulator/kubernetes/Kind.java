package dev.proxyproof.internal.simulator.kubernetes;

import java.util.List;
import java.util.Locale;

/** The resources that the API has. Both are cluster-scoped. */
enum Kind {
  CSR("CertificateSigningRequest", "certificates.k8s.io", "csr"),
  NODE("Node", "", "no");

  private final String title;
  private final String group;
  private final String shortName;

  Kind(String title, String group, String shortName) {
    this.title = title;
    this.group = group;
    this.shortName = shortName;
  }

  String title() {
    return title;
  }

  String group() {
    return group;
  }

  String shortName() {
    return shortName;
  }

  String singular() {
    return title.toLowerCase(Locale.ROOT);
  }

  String plural() {
    return singular() + "s";
  }

  /** The preferred one first. */
  List<String> apiVersions() {
    return this == CSR ? List.of(group + "/v1", group + "/v1beta1") : List.of("v1");
  }

  /** The path of one of its API versions. */
  String root(String apiVersion) {
    return (group.isEmpty() ? "/api/" : "/apis/") + apiVersion;
  }

  List<String> subresources() {
    return this == CSR ? List.of("approval", "status") : List.of("status");
  }

  List<String> selectableFields() {
    return this == CSR ? List.of("metadata.name", "spec.signerName") : List.of("metadata.name");
  }

  String describe(String name) {
    return plural() + (group.isEmpty() ? "" : "." + group) + " \"" + name + "\"";
  }
}
