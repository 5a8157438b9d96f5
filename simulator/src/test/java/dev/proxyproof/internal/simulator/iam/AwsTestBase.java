package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.simulator.s3.S3Service;
import dev.proxyproof.internal.simulator.s3.S3Settings;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.simulator.sts.StsService;
import dev.proxyproof.internal.tls.Authority;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.NodeList;

/** S3 and STS without sockets, on a clock that a test moves. */
public abstract class AwsTestBase {
  public static final String INFRA = "https://infra.s3.amazonaws.com";
  public static final Credentials STATIC_KEY =
      new Credentials("STATIC", "s/e+cret", "", Instant.MAX);

  private static final String BUCKETS =
      """
      buckets:
        infra: {objects: {digits: "0123456789"}}
        open: {public: true, objects: {motd: hello}}
        far: {region: eu-central-1, objects: {where: Frankfurt}}
      """;

  @TempDir public Path dir;
  public Instant now = Instant.parse("2030-01-01T00:00:00Z");
  public String iamSettings = "keys: [{accessKeyId: STATIC, secretAccessKey: s/e+cret, user: ci}]";

  /** What {@link #signed} signs with. */
  public Credentials key = STATIC_KEY;

  public String region = "us-east-1";
  public String cloudRegion = "us-east-1";
  public Iam iam;
  public S3Service s3;
  public StsService sts;

  public record Reply(int status, Headers headers, String text, @Nullable String reason) {
    public @Nullable String header(String name) {
      return headers.first(name);
    }

    /** The text of each element of this name, by the JDK's parser. */
    public List<String> all(String element) throws Exception {
      NodeList found =
          DocumentBuilderFactory.newDefaultInstance()
              .newDocumentBuilder()
              .parse(new ByteArrayInputStream(text.getBytes(UTF_8)))
              .getElementsByTagName(element);
      return IntStream.range(0, found.getLength())
          .mapToObj(i -> found.item(i).getTextContent())
          .toList();
    }

    public String one(String element) throws Exception {
      assertThat(all(element)).as(text).hasSize(1);
      return all(element).get(0);
    }

    /** The status, and then an error's code. */
    public String result() throws Exception {
      return status < 300 || text.isEmpty() ? String.valueOf(status) : status + " " + one("Code");
    }
  }

  @BeforeEach
  public final void start() {
    start(BUCKETS);
  }

  /** Starts again on the same storage. */
  public final void start(String buckets) {
    Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    SimulatorContext context =
        new SimulatorContext(
            new Journal(), text -> text.replace("${x}", "expanded"), Ca.LAB, this::storage, clock);
    iam = new Iam(() -> Binder.bind(iamSettings, IamSettings.class), context);
    S3Settings settings = Binder.bind(buckets, S3Settings.class);
    s3 = new S3Service(() -> settings, () -> cloudRegion, iam, context);
    sts = new StsService(iam, context);
  }

  private static final class Ca {
    static final Authority LAB = new Authority("test");
  }

  /** Deep enough for a key with {@code ..} to land in {@link #dir}, if it could escape. */
  public final Path storage() {
    return dir.resolve("a/b/storage");
  }

  /** The files under the test's folder. */
  public final List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(dir)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  public final void assertNothingStored() throws IOException {
    assertThat(s3.keys("infra")).containsExactly("digits");
    assertThat(files()).noneMatch(file -> file.toString().endsWith(".data"));
  }

  public final Reply get(String url, String... headers) throws Exception {
    return call("GET", url, "", headers);
  }

  public final Reply put(String url, String body, String... headers) throws Exception {
    return call("PUT", url, body, headers);
  }

  /** A signed request. A URL that starts with a slash is in the bucket {@code infra}. */
  public final Reply call(String method, String url, String body, String... headers)
      throws Exception {
    return send(signed(request(method, url, body, headers)));
  }

  public final Reply anonymous(String method, String url, String... headers) throws Exception {
    return send(request(method, url, "", headers));
  }

  public static Request request(String method, String url, String body, String... headers) {
    return Request.of(method, url.startsWith("/") ? INFRA + url : url, headers)
        .withBody(body.getBytes(UTF_8));
  }

  public final Request signed(Request request) throws IOException {
    return new RequestSigner(key, region, now).sign(request);
  }

  public final Reply send(Request request) throws Exception {
    Service service = sts.serves(request.target()) ? sts : s3;
    assertThat(service.serves(request.target())).as(request.host()).isTrue();
    Response response = service.handle(request);
    String text = new String(response.body().bytes(), UTF_8);
    return new Reply(response.status(), response.headers(), text, response.reason());
  }

  public static String base64(String algorithm, String text) {
    return Base64.getEncoder()
        .encodeToString(Digests.named(algorithm).digest(text.getBytes(UTF_8)));
  }
}
