package dev.proxyproof.internal.simulator.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryServiceTest {
  private static final String MANIFEST = "application/vnd.oci.image.manifest.v1+json";
  private static final String INDEX = "application/vnd.oci.image.index.v1+json";
  private static final String LOGIN = "Basic " + Digests.base64("ci:p:w".getBytes(UTF_8));

  public record Registries(@Key("") Map<String, RegistrySettings> registry) {
    public Registries {
      RegistrySettings.check(registry);
    }
  }

  @TempDir Path dir;
  private Node layer;
  private Node image;
  private Node index;
  private Service service;

  @BeforeEach
  void writeLayout() throws IOException {
    Files.createDirectories(dir.resolve("oci/blobs/sha256"));
    Files.writeString(dir.resolve("oci/oci-layout"), "{\"imageLayoutVersion\": \"1.0.0\"}");
    layer = blob("application/x-tar", "0123456789");
    Node config = blob("application/json", "{}");
    image = blob(MANIFEST, Json.write(Map.of("config", config, "layers", List.of(layer))));
    Node otherPlatform = image.with("digest", "sha256:" + "0".repeat(64));
    index = blob(INDEX, Json.write(Map.of("manifests", List.of(image, otherPlatform))));
    list(named(image, "1.0"), named(index, "quay.io:443/acme/agent:2.0"), named(image, "3.0"));
  }

  private Node blob(String type, String content) throws IOException {
    String digest = "sha256:" + Digests.sha256Hex(content.getBytes(UTF_8));
    Node descriptor = Node.object("mediaType", type, "digest", digest, "size", content.length());
    Files.writeString(file(descriptor), content);
    return descriptor;
  }

  private Path file(Node descriptor) {
    return dir.resolve("oci/blobs/" + descriptor.text("digest").replace(':', '/'));
  }

  private static Node named(Node descriptor, String name) {
    return descriptor.with("annotations", Map.of("org.opencontainers.image.ref.name", name));
  }

  private void list(Node... manifests) throws IOException {
    Files.writeString(
        dir.resolve("oci/index.json"), Json.write(Map.of("manifests", List.of(manifests))));
  }

  private void serve(String registries) {
    Node document =
        Documents.parse("registry: {" + registries + "}", new SourceLocation("s.yaml", dir, 1));
    service = new RegistryService(Binder.bind(document, Registries.class).registry());
  }

  private Response get(String url, String... headers) throws Exception {
    Request request = Request.of("GET", url, headers);
    assertThat(service.serves(request.target())).as(url).isTrue();
    return service.handle(request);
  }

  private static String text(Response response) throws Exception {
    return new String(response.body().bytes(), UTF_8);
  }

  private static String bearer(Response token) throws Exception {
    return "Bearer " + Json.parse(text(token), "token").text("token");
  }

  @Test
  void servesManifestsByTagAndDigestAndBlobsInRanges() throws Exception {
    serve("quay.io: {images: {acme/agent: {layout: oci}}}");
    String base = "https://quay.io/v2/acme/agent/";

    Response byTag = get(base + "manifests/2.0");
    assertThat(byTag.headers().first("Content-Type")).isEqualTo(INDEX);
    assertThat(byTag.headers().first("Docker-Content-Digest")).isEqualTo(index.text("digest"));
    assertThat(file(image)).hasContent(text(get(base + "manifests/" + image.text("digest"))));
    assertThat(text(get(base + "blobs/" + layer.text("digest"), "Range", "bytes=7-")))
        .isEqualTo("789");
    assertThat(text(get(base + "manifests/latest")))
        .contains("MANIFEST_UNKNOWN", "[1.0, 2.0, 3.0]");
    assertThat(text(get(base + "blobs/..%2F..%2Findex.json"))).doesNotContain("manifests\"");
    assertThat(text(get("https://quay.io/v2/agent/tags/list")))
        .contains("NAME_UNKNOWN", "acme/agent");
    assertThat(service.handle(Request.of("POST", base + "blobs/uploads/")).status()).isEqualTo(405);
  }

  @Test
  void listsTagsInPages() throws Exception {
    serve("\"r.test:5000\": {images: {a: oci}}");

    Response first = get("http://r.test:5000/v2/a/tags/list?n=2");
    assertThat(text(first)).isEqualTo("{\"name\":\"a\",\"tags\":[\"1.0\",\"2.0\"]}");
    assertThat(first.headers().first("Link"))
        .isEqualTo("</v2/a/tags/list?last=2.0&n=2>; rel=\"next\"");
    Response second = get("http://r.test:5000/v2/a/tags/list?last=2.0&n=2");
    assertThat(text(second)).contains("[\"3.0\"]");
    assertThat(second.headers().first("Link")).isNull();
    assertThat(service.ports()).contains(5000);
    assertThat(service.serves(new Endpoint("r.test", 443))).isFalse();
  }

  @Test
  void keepsDockerHubsNamesAndCallsALoneImageLatest() throws Exception {
    list(image);
    serve("docker.io: {images: {alpine: oci}}");

    String hub = "https://registry-1.docker.io/v2/";
    String latest = "library/alpine/manifests/latest";
    assertThat(get(hub + latest).headers().first("WWW-Authenticate"))
        .contains("https://auth.docker.io/token");
    String scopes = "scope=repository:library/alpine:pull&scope=repository:alpine:pull";
    String[] token = {"Authorization", bearer(get("https://auth.docker.io/token?" + scopes))};

    assertThat(get(hub + latest, token).status()).isEqualTo(200);
    assertThat(get("https://index.docker.io/v2/" + latest, token).status()).isEqualTo(200);
    assertThat(get(hub + "alpine/manifests/latest", token).status()).isEqualTo(404);
    assertThat(
            get(hub + "library/alpine/blobs/" + layer.text("digest"), token)
                .headers()
                .first("Location"))
        .startsWith("https://production.cloudflare.docker.com/");
  }

  @Test
  void aTokenOpensOneRepositoryOfOneRegistryAndOnlyTheRedirectOpensABlob() throws Exception {
    serve(
        """
        open.test: {images: {a: oci}, tokenHost: auth.test, blobHost: cdn.test},
          quay.io: {images: {a: oci, b: oci}, tokenHost: auth.test, blobHost: cdn.test, auth: {user: ci, password: "p:w"}}
        """
            .strip());
    String blob = "https://quay.io/v2/a/blobs/" + layer.text("digest");
    String realm = "https://auth.test/token?scope=repository:a:pull&service=";

    assertThat(get(blob).headers().first("WWW-Authenticate"))
        .isEqualTo(
            "Bearer realm=\"https://auth.test/token\",service=\"quay.io\",scope=\"repository:a:pull\"");
    assertThat(get(realm + "quay.io").status()).isEqualTo(401);
    assertThat(get(blob, "Authorization", bearer(get(realm + "open.test"))).status())
        .isEqualTo(401);
    String token = bearer(get(realm + "quay.io", "Authorization", LOGIN));
    assertThat(get("https://quay.io/v2/b/tags/list", "Authorization", token).status())
        .isEqualTo(401);
    String location = get(blob, "Authorization", token).headers().first("Location");
    assertThat(location).startsWith("https://cdn.test/");
    assertThat(text(get(location))).isEqualTo("0123456789");
    assertThat(get(Urls.redact(location)).status()).isEqualTo(404);
  }

  @Test
  void withoutATokenHostTheLoginIsBasic() throws Exception {
    serve("r.test: {images: {a: oci}, auth: {user: ci, password: \"p:w\"}}");

    assertThat(get("https://r.test/v2/").headers().first("WWW-Authenticate")).startsWith("Basic ");
    assertThat(get("https://r.test/v2/", "Authorization", "Basic Y2k6eA==").status())
        .isEqualTo(401);
    assertThat(get("https://r.test/v2/", "Authorization", LOGIN).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "r.test: {images: {a: gone}} | there is no folder",
        "r.test: {images: {a: oci/index.json}} | index.json is not a folder",
        "r.test: {images: {a: oci/blobs}} | oci-layout is missing",
        "r.test: {images: {\"a:1.0\": oci}} | tags come from the layout",
        "r.test: {images: {a: oci}, blobHost: \"https://cdn.test\"} | write one host",
        "\"*.test\": {images: {a: oci}} | write one host",
        "docker.io: {images: {a: oci, library/a: oci}} | same repository as library/a",
        "docker.io: {images: {a: oci}}, index.docker.io: {images: {b: oci}} | same registry as docker.io"
      })
  void refusesBadSettings(String registries, String message) {
    assertRefused(registries, message);
  }

  @Test
  void namesTheFileThatBreaksALayout() throws Exception {
    String registry = "r.test: {images: {a: oci}}";
    Files.writeString(file(layer), "9876543210");
    assertRefused(registry, file(layer) + " does not have the hash");
    Files.writeString(file(layer), "0");
    assertRefused(registry, file(layer) + " has 1 bytes, and should have 10");
    Files.delete(file(layer));
    assertRefused(registry, file(layer) + " is missing");
    list(image.with("digest", "sha256:../../index.json"));
    assertRefused(registry, "index.json:1: a descriptor needs");
    Files.writeString(dir.resolve("oci/index.json"), "{\"manifests\": [");
    assertRefused(registry, "index.json:1: not valid JSON");
  }

  private void assertRefused(String registries, String message) {
    assertThatThrownBy(() -> serve(registries))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }
}
