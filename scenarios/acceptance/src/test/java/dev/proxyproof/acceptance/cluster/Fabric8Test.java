package dev.proxyproof.acceptance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestBuilder;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Fabric8Test {
  @Test
  void createsWatchesAndApproves(@TempDir Path dir) throws Exception {
    Command.of(Needs.program("openssl"), "req", "-new", "-nodes", "-newkey", "ed25519")
        .and(
            "-keyout",
            "key.pem",
            "-out",
            "request.pem",
            "-subj",
            "/O=system:nodes/CN=system:node:a")
        .in(dir)
        .run();
    Run run =
        Run.of(
            dir,
            "{kubernetes: {nodes: [a]}, expect: [{host: api.cluster.test, route: proxy}]}",
            "--",
            Command.java(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Joiner.class.getName());

    assertThat(run.out().lines())
        .as(run.err())
        .containsExactly("asked as kubelet", "-----BEGIN CERTIFICATE-----", "nodes: [a]");
    assertThat(run.errors()).isEmpty();
  }

  /** The workload: a kubelet and its approver in one. */
  static final class Joiner implements Watcher<CertificateSigningRequest> {
    private final CompletableFuture<String> certificate = new CompletableFuture<>();

    public static void main(String[] arguments) throws Exception {
      ConfigBuilder config =
          new ConfigBuilder()
              .withMasterUrl("https://api.cluster.test:6443")
              .withOauthToken("kubelet");
      try (KubernetesClient client =
          new KubernetesClientBuilder().withConfig(config.build()).build()) {
        new Joiner().join(client);
      }
    }

    private void join(KubernetesClient client) throws Exception {
      var requests = client.certificates().v1().certificateSigningRequests();
      CertificateSigningRequest created = requests.resource(request()).create();
      System.out.println("asked as " + created.getSpec().getUsername());
      Watch watch = requests.resource(created).watch(this);
      requests.withName(created.getMetadata().getName()).approve();
      String pem = new String(Base64.getDecoder().decode(certificate.get()), UTF_8);
      watch.close();
      System.out.println(pem.lines().findFirst().orElseThrow());
      client
          .resource(new NodeBuilder().withNewMetadata().withName("a").endMetadata().build())
          .create();
      System.out.println(
          "nodes: "
              + client.nodes().list().getItems().stream()
                  .map(node -> node.getMetadata().getName())
                  .toList());
    }

    private static CertificateSigningRequest request() throws IOException {
      return new CertificateSigningRequestBuilder()
          .withNewMetadata()
          .withGenerateName("csr-")
          .endMetadata()
          .withNewSpec()
          .withRequest(
              Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of("request.pem"))))
          .withSignerName("kubernetes.io/kube-apiserver-client-kubelet")
          .withUsages("digital signature", "client auth")
          .endSpec()
          .build();
    }

    @Override
    public void eventReceived(Watcher.Action action, CertificateSigningRequest request) {
      if (request.getStatus().getCertificate() != null) {
        certificate.complete(request.getStatus().getCertificate());
      }
    }

    @Override
    public void onClose(WatcherException cause) {
      certificate.completeExceptionally(cause);
    }
  }
}
