package dev.proxyproof.internal.simulator.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.shared.ApiClient;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.tls.Authority;
import dev.proxyproof.internal.tls.Pem;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.Test;

class KubernetesServiceTest {
  private static final String CSRS = "/apis/certificates.k8s.io/v1/certificatesigningrequests";
  private static final String NODES = "/api/v1/nodes";

  private final Authority authority = new Authority("test");
  private final List<String> steps = new ArrayList<>();
  private final KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
  private ApiClient api = cluster("");

  KubernetesServiceTest() throws Exception {}

  private ApiClient cluster(String settings) {
    Journal journal = new Journal();
    journal.subscribe(
        entry -> {
          Map<String, String> fields = ((Entry.Event) entry).fields();
          steps.add(fields.get("name") + " " + fields.get("step"));
        });
    SimulatorContext context = ApiClient.context(journal, authority, Clock.systemUTC());
    return new ApiClient(
        new KubernetesService(Binder.bind(settings, KubernetesSettings.class), context),
        "https://api.cluster.test:6443",
        List.of());
  }

  @Test
  void signsWhatIsApprovedAndRecordsEachStep() throws Exception {
    Node forged =
        csr("a", "node-1", true).with("spec.username", "root").with("status.certificate", "eA==");
    Node created =
        api.with("Authorization", "Bearer system:node:node-1").send("POST", CSRS, forged).body();
    assertThat(Json.write(created.at("status"))).isEqualTo("{}");
    assertThat(created.text("spec.username")).isEqualTo("system:node:node-1");
    assertThat(created.texts("spec.groups")).contains("system:nodes");
    api.send("POST", NODES, "{'metadata':{'name':'node-1'}}");
    assertThat(api.get(NODES + "/node-1/proxy/healthz").status()).isEqualTo(503);

    assertThat(decide("a", "Approved").body().at("status.certificate").isNull()).isTrue();

    String pem =
        new String(
            Base64.getDecoder().decode(api.get(CSRS + "/a").body().text("status.certificate")),
            UTF_8);
    X509Certificate issued = Pem.certificate(Pem.read("CERTIFICATE", pem));
    issued.verify(authority.certificate().getPublicKey());
    assertThat(issued.getPublicKey()).isEqualTo(keys.getPublic());
    assertThat(issued.getSubjectAlternativeNames()).containsExactly(List.of(2, "node-1"));
    assertThat(issued.getExtendedKeyUsage()).containsExactly("1.3.6.1.5.5.7.3.1");
    assertThat(api.get(NODES + "/node-1/proxy/healthz").status()).isEqualTo(200);
    assertThat(steps)
        .containsExactly(
            "node-1 serving-csr", "node-1 registered", "node-1 approved", "node-1 issued");
  }

  @Test
  void signsNothingElse() throws Exception {
    api.send("POST", CSRS, csr("denied", "node-1", false));
    decide("denied", "Denied");
    assertThat(decide("denied", "Approved").status()).isEqualTo(422);
    api.send(
        "POST", CSRS, csr("unfit", "node-1", true).with("spec.usages", List.of("client auth")));
    decide("unfit", "Approved");
    api.send(
        "POST", CSRS, csr("foreign", "node-1", false).with("spec.signerName", "example.com/own"));
    decide("foreign", "Approved");
    api.send("POST", CSRS, csr("sly", "node-1", false));
    assertThat(api.send("PUT", CSRS + "/sly", decision("sly", "Approved")).status()).isEqualTo(200);
    assertThat(api.send("PUT", CSRS + "/sly/status", decision("sly", "Approved")).status())
        .isEqualTo(422);

    assertThat(conditions()).containsExactly("Denied", "Approved", "Pending", "Approved,Failed");
  }

  @Test
  void aRefusedOrPretendedRequestIsNotANodeAsking() throws Exception {
    Node good = csr("a", "node-1", false);
    byte[] damaged =
        Pem.read(
            "CERTIFICATE REQUEST",
            new String(Base64.getDecoder().decode(good.text("spec.request")), UTF_8));
    damaged[damaged.length - 1] ^= 1;
    for (Node bad :
        List.of(
            good.with("spec.request", encode(damaged)),
            good.with("spec.request", encode(new byte[] {0x30, 0})),
            good.with("spec.request", "not Base64"),
            good.with("spec.signerName", null),
            good.with("spec.usages", null),
            good.with("spec.expirationSeconds", 599),
            good.with("metadata.name", "a/b"))) {
      assertThat(api.send("POST", CSRS, bad).body().text("reason"))
          .as("%s", bad)
          .isEqualTo("Invalid");
    }
    assertThat(api.send("POST", CSRS, "[]").status()).isEqualTo(400);
    assertThat(api.send("POST", CSRS, new byte[(1 << 20) + 1]).status()).isEqualTo(413);
    for (String bytes : List.of("", "k8s\0\22\177a", "k8s\0\17", "{}  ")) {
      ApiClient binary = api.with("Content-Type", "application/vnd.kubernetes.protobuf");
      assertThat(binary.send("POST", CSRS, bytes).status()).isEqualTo(400);
    }
    assertThat(api.send("POST", CSRS + "?dryRun=All", good).status()).isEqualTo(201);
    assertThat(api.get(CSRS + "/a").status()).isEqualTo(404);
    assertThat(steps).isEmpty();
  }

  @Test
  void detectsConflicts() throws Exception {
    api.send("POST", CSRS, csr("a", "node-1", false));
    assertThat(api.send("POST", CSRS, csr("a", "node-2", false)).body().text("reason"))
        .isEqualTo("AlreadyExists");
    Node stale = decision("a", "Approved").with("metadata.resourceVersion", "1");
    assertThat(api.send("PUT", CSRS + "/a/approval", stale).body().text("reason"))
        .isEqualTo("Conflict");
    assertThat(steps).containsExactly("node-1 client-csr");
  }

  @Test
  void approvesOnlyTheExpectedNodesByItself() throws Exception {
    api =
        cluster(
            "{approval: auto, nodes: [node-1], tokens: {boot: bootstrapper, own: 'system:node:node-1'}}");
    assertThat(api.get("/healthz").status()).isEqualTo(200);
    assertThat(api.get(CSRS).status()).isEqualTo(401);
    assertThat(api.with("Authorization", "Bearer guess").get("/apis").status()).isEqualTo(401);
    api = api.with("Authorization", "Bearer boot");
    api.send("POST", CSRS, csr("a", "node-1", false));
    api.send("POST", CSRS, csr("b", "node-10", false));
    api.send("POST", CSRS, csr("c", "node-1", true));
    api.with("Authorization", "Bearer own").send("POST", CSRS, csr("d", "node-1", true));

    assertThat(conditions())
        .containsExactly("Approved,Issued", "Pending", "Pending", "Approved,Issued");
  }

  @Test
  void theBetaVersionPicksTheSigner() throws Exception {
    Node given =
        csr("", "node-1", false)
            .with("spec.signerName", null)
            .with("metadata.generateName", "csr-");
    Node created = api.send("POST", CSRS.replace("v1", "v1beta1"), given).body();

    assertThat(created.text("apiVersion")).endsWith("v1beta1");
    assertThat(created.text("metadata.name")).matches("csr-\\w{5}");
    assertThat(api.get(CSRS + "/" + created.text("metadata.name")).body().text("spec.signerName"))
        .isEqualTo(CsrSigner.KUBELET_CLIENT.id());
  }

  @Test
  void aWatchWaitsForTheChangesThatItSelects() throws Exception {
    api.send("POST", CSRS, csr("a", "node-1", false));
    Response watch =
        api.open(
            "GET",
            CSRS + "?watch=true&sendInitialEvents=true&fieldSelector=metadata.name%3Da",
            new byte[0]);
    BlockingQueue<String> events = new LinkedBlockingQueue<>();
    OutputStream lines =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            toString(UTF_8)
                .lines()
                .forEach(line -> events.add(Json.parse(line, "body").text("type")));
            reset();
          }
        };
    FutureTask<Boolean> stream =
        new FutureTask<>(
            () -> {
              watch.body().source().writeTo(lines);
              return true;
            });
    new Thread(stream).start();
    try {
      assertThat(List.of(events.take(), events.take())).containsExactly("ADDED", "BOOKMARK");
      api.send("POST", CSRS, csr("b", "node-2", false));
      decide("a", "Approved");
      api.send("DELETE", CSRS + "/a", "");
      assertThat(List.of(events.take(), events.take(), events.take()))
          .containsExactly("MODIFIED", "MODIFIED", "DELETED");
    } finally {
      stream.cancel(true);
    }
    assertThat(api.get(CSRS + "?watch=1&resourceVersion=999").body().text("object.code"))
        .isEqualTo("410");
  }

  @Test
  void forgetsOldChanges() throws Exception {
    ResourceStore store = new ResourceStore(Kind.NODE);
    for (int i = 0; i <= ResourceStore.MAX_CHANGES; i++) {
      store.put(Node.object("count", i).with("metadata.name", "a"));
    }
    assertThat(store.await(1, System.nanoTime())).isNull();
    assertThat(store.await(2, System.nanoTime())).hasSize(ResourceStore.MAX_CHANGES);
  }

  @Test
  void selectsByLabel() throws Exception {
    api.send("POST", NODES, "{'metadata':{'name':'a','labels':{'zone':'x'}}}");
    api.send("POST", NODES, "{'metadata':{'name':'b'}}");
    Map<String, String> cases =
        Map.of(
            "zone=x",
            "a",
            "zone!=x",
            "b",
            "zone",
            "a",
            "!zone",
            "b",
            "zone in (x,y),zone",
            "a",
            "zone notin (y)",
            "ab");
    for (Map.Entry<String, String> each : cases.entrySet()) {
      List<Node> found =
          api.get(NODES + "?labelSelector=" + Urls.encode(each.getKey()))
              .body()
              .at("items")
              .items();
      assertThat(
              found.stream().map(node -> node.text("metadata.name")).collect(Collectors.joining()))
          .as(each.getKey())
          .isEqualTo(each.getValue());
    }
    assertThat(api.get(NODES + "?fieldSelector=spec.colour%3Dred").status()).isEqualTo(400);
  }

  @Test
  void tiesAnAttemptToANodeOnlyOnEvidence() {
    KubernetesSettings settings =
        Binder.bind(
            "nodes: [node-1, node-10, {name: far, address: 10.0.0.9}]", KubernetesSettings.class);
    assertThat(settings.nodeBehind(attempt(6443, "10.0.0.9", "kubelet"))).isEqualTo("far");
    assertThat(settings.nodeBehind(attempt(6443, "10.0.0.1", "kubelet (node-10)")))
        .isEqualTo("node-10");
    assertThat(settings.nodeBehind(attempt(6443, "10.0.0.1", "node-1 node-10"))).isNull();
    assertThat(settings.nodeBehind(attempt(6443, "10.0.0.1", "kubelet"))).isNull();
    assertThat(settings.nodeBehind(attempt(443, "10.0.0.9", "kubelet"))).isNull();
    assertThatThrownBy(() -> Binder.bind("nodes:\n- a\n- a", KubernetesSettings.class))
        .hasMessageContainingAll(":3:", "listed twice");
  }

  private static Attempt attempt(int port, String client, String agent) {
    return new Attempt(
        1,
        Instant.EPOCH,
        Attempt.Kind.TUNNEL,
        Route.PROXY,
        "api.cluster.test",
        port,
        null,
        null,
        null,
        403,
        Outcome.DENIED,
        null,
        null,
        client,
        null,
        agent,
        Map.of(),
        List.of(),
        null);
  }

  /** The last column of {@code kubectl get csr}, by name. */
  private List<String> conditions() throws Exception {
    Node table =
        api.with("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").get(CSRS).body();
    return table.at("rows").items().stream().map(row -> row.texts("cells").get(5)).toList();
  }

  private ApiClient.Answer decide(String name, String type) throws Exception {
    return api.send("PUT", CSRS + "/" + name + "/approval", decision(name, type));
  }

  private static Node decision(String name, String type) {
    return Node.object()
        .with("metadata.name", name)
        .with("status.conditions", List.of(Map.of("type", type)));
  }

  private Node csr(String name, String node, boolean serving) throws Exception {
    X500Principal subject = new X500Principal("CN=system:node:" + node + ",O=system:nodes");
    var builder = new JcaPKCS10CertificationRequestBuilder(subject, keys.getPublic());
    if (serving) {
      byte[] names = new GeneralNames(new GeneralName(GeneralName.dNSName, node)).getEncoded();
      builder.addAttribute(
          PKCSObjectIdentifiers.pkcs_9_at_extensionRequest,
          new Extensions(new Extension(Extension.subjectAlternativeName, false, names)));
    }
    byte[] request =
        builder
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
            .getEncoded();
    return Node.object()
        .with("metadata.name", name)
        .with("spec.request", encode(request))
        .with(
            "spec.signerName",
            (serving ? CsrSigner.KUBELET_SERVING : CsrSigner.KUBELET_CLIENT).id())
        .with("spec.usages", List.of("digital signature", serving ? "server auth" : "client auth"));
  }

  private static String encode(byte[] der) {
    return Base64.getEncoder()
        .encodeToString(Pem.write("CERTIFICATE REQUEST", der).getBytes(UTF_8));
  }

  @Test
  void holdsTenThousandObjectsOfAKind() throws Exception {
    for (int i = 0; i < 10_000; i++) {
      api.send("POST", NODES, "{'metadata':{'name':'n" + i + "'}}");
    }
    ApiClient.Answer refused = api.send("POST", NODES, "{'metadata':{'name':'more'}}");
    assertThat(api.get(NODES + "/n9999").status()).isEqualTo(200);
    assertThat(refused.status()).isEqualTo(403);
    assertThat(refused.body().text("message")).contains("at most 10000 nodes");
  }
}
