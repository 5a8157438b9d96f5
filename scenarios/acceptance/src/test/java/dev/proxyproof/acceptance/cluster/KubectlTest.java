package dev.proxyproof.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubectlTest {
  private static final String SCRIPT =
      """
      set -e
      export HOME=$PWD
      k() { "$KUBECTL" -s https://api.cluster.test:6443 --token admin --certificate-authority "$SSL_CERT_FILE" "$@"; }
      request() {
        name=$1
        shift
        pem=$(openssl req -new -nodes -keyout key.pem -subj "/O=system:nodes/CN=system:node:$name" "$@" 2>/dev/null | base64 -w0)
        cat <<END
      ---
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {name: $name}
      spec:
        request: $pem
        signerName: kubernetes.io/kube-apiserver-client-kubelet
        usages: [digital signature, client auth]
      END
      }
      { request a -newkey rsa:1024; request b -newkey ed25519; request c -newkey rsa:1024 -sigopt rsa_padding_mode:pss; } | k create -f -
      mkfifo changes
      "$KUBECTL" -s https://api.cluster.test:6443 --token admin --certificate-authority "$SSL_CERT_FILE" get csr a --watch --no-headers >changes &
      exec 3<changes
      read -r first <&3
      k certificate approve a
      read -r second <&3 && read -r third <&3 && kill $!
      echo "watched ${first##* } ${second##* } ${third##* }"
      k certificate deny b -v 8 2>log
      grep -q 'Content-Type: application/vnd.kubernetes.protobuf' log && echo 'wrote protobuf' || echo 'wrote JSON'
      k get csr
      k get csr a -o 'jsonpath={.status.certificate}' | base64 -d >a.pem
      openssl verify -purpose sslclient -CAfile "$SSL_CERT_FILE" a.pem
      echo '{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}}' | k apply -f -
      k label node a node-role.kubernetes.io/worker=
      k get nodes
      k delete csr c
      """;

  @ParameterizedTest
  @CsvSource({"kubectl-1.20/usr/bin/kubectl, JSON", "kubectl-1.34/bin/kubectl, protobuf"})
  void listsApprovesAndWatchesThroughTheProxy(String kubectl, String format, @TempDir Path dir)
      throws Exception {
    Needs.program("openssl");
    Files.writeString(dir.resolve("script.sh"), SCRIPT);
    Run run =
        Run.of(
            dir,
            """
            kubernetes: {nodes: [a, b, c, absent]}
            run: {command: [sh, script.sh], env: {KUBECTL: "%s"}}
            expect: [{host: api.cluster.test, route: proxy}]
            """
                .formatted(Needs.tool(kubectl)));

    assertThat(run.out())
        .as(run.err())
        .contains(
            "watched Pending Approved Approved,Issued",
            "wrote " + format,
            "a.pem: OK",
            "\"c\" deleted")
        .containsPattern("NAME +AGE +SIGNERNAME +REQUESTOR +REQUESTEDDURATION +CONDITION")
        .containsPattern("\na .* admin .* Approved,Issued\nb .* Denied\nc .* Pending\n")
        .containsPattern("\na +Unknown +worker");
    assertThat(run.errors()).containsExactly("node-missing");
    assertThat(run.verdict().at("/findings/0/message").asText()).contains("absent");
  }
}
