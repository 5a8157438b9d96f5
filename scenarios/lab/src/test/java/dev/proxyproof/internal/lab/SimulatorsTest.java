package dev.proxyproof.internal.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.Decision;
import dev.proxyproof.internal.policy.Policy;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.simulator.dns.Resolver;
import dev.proxyproof.journal.Route;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the simulators answer after a running scenario has changed. No socket is opened. */
class SimulatorsTest {
  private static final String SCENARIO =
      """
      s3:
        buckets:
          infra:
            public: true
            objects:
              config: hello
              link: {templateText: "${presign:infra/config}"}
              proxy: {templateText: "${proxy.url}"}
          far: {region: ap-south-1}
      """;
  private static final String INFRA = "https://infra.s3.amazonaws.com/";
  private static final String MOVE = "cloud: {region: eu-west-1}";

  private final LabCore lab = new LabCore(Definition.of(null, yaml(SCENARIO)), new Journal());

  @AfterEach
  void close() {
    lab.close();
  }

  @Test
  void aBucketThatNamesNoRegionFollowsTheCloud() throws Exception {
    assertThat(regionOf("infra")).isEqualTo("us-east-1");
    lab.update(yaml(MOVE));
    assertThat(regionOf("infra")).isEqualTo("eu-west-1");
    assertThat(regionOf("far")).isEqualTo("ap-south-1");
    assertThat(get("https://infra.s3.us-east-1.amazonaws.com/config").status()).isEqualTo(301);
    assertThat(text("https://infra.s3.eu-west-1.amazonaws.com/config")).isEqualTo("hello");
  }

  @Test
  void aBucketThatTheLabMadeFollowsTheCloud() throws Exception {
    lab.simulators().s3().put("made", "empty", InputStream.nullInputStream());
    lab.update(yaml("cloud: {zone: eu-west-1b}"));
    assertThat(regionOf("made")).isEqualTo("eu-west-1");
    assertThat(lab.simulators().s3().keys("made")).containsExactly("empty");
  }

  @Test
  void presignedUrlsAreForTheNewRegion() throws Exception {
    assertThat(text(INFRA + "link")).startsWith(INFRA + "config?");
    lab.update(yaml(MOVE));
    for (String url :
        List.of(lab.simulators().s3().presign("infra", "config"), text(INFRA + "link"))) {
      assertThat(url).startsWith("https://infra.s3.eu-west-1.amazonaws.com/config?");
      assertThat(text(url)).isEqualTo("hello");
    }
    assertThat(lab.simulators().s3().presign("later", "k")).contains(".s3.eu-west-1.");
  }

  @Test
  void aTemplateObjectFollowsTheProxysLogin() throws Exception {
    assertThat(text(INFRA + "proxy")).doesNotContain("@");
    lab.update(yaml("proxy: {auth: {user: alice, password: pw}}"));
    assertThat(text(INFRA + "proxy")).startsWith("http://alice:pw@");
  }

  @Test
  void whatAnInstallConfigImpliesIsServed() throws Exception {
    assertThat(text(INFRA + "config")).isEqualTo("hello");
    lab.update(yaml("installConfig: {text: 'platform: {aws: {region: eu-west-1}}'}"));
    assertThat(text(lab.simulators().s3().presign("bootstrap-data", "bootstrap.ign")))
        .contains("ignition");
  }

  @Test
  void aMachineConfigServerThatAnInstallConfigImpliesIsServed() throws Exception {
    lab.update(yaml("installConfig: {text: 'platform: {none: {}}'}"));
    assertThat(text("https://api-int.lab.test:22623/config/master")).contains("ignition");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      '*'                    | a.test:443                        | web
      '*'                    | 169.254.169.254:80                | aws-metadata
      '*'                    | instance-data.ec2.internal:80     | aws-metadata
      169.254.0.0/16         | 169.254.169.254:80                | aws-metadata
      169.254.169.254        | 169.254.169.254:80                | web
      '*'                    | infra.s3.amazonaws.com:443        | s3
      '*'                    | s3.amazonaws.com:443              | s3
      '*'                    | made.s3.amazonaws.com:443         | s3
      '*'                    | undeclared.s3.amazonaws.com:443   | web
      '*'                    | sts.amazonaws.com:443             | sts
      '*.amazonaws.com'      | infra.s3.amazonaws.com:443        | s3
      '*.amazonaws.com'      | sts.amazonaws.com:443             | web
      infra.s3.amazonaws.com | infra.s3.amazonaws.com:443        | web
      '*'                    | real.test:443                     | upstream
      real.test              | real.test:443                     | web
      '*'                    | a.corp.test:443                   | upstream
      '*.corp.test'          | a.corp.test:443                   | web
      '*.a.corp.test'        | x.a.corp.test:443                 | web
      """)
  void aWildcardSiteIsAFallBack(String site, String target, String expected) throws Exception {
    lab.simulators().s3().put("made", "empty", InputStream.nullInputStream());
    lab.update(
        yaml("{web: {'" + site + "': {/*: ok}}, proxy: {upstream: [real.test, '*.corp.test']}}"));

    assertThat(whoAnswers(target)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "*.amazonaws.com, sqs.eu-west-1.amazonaws.com, web",
    "*.amazonaws.com, sts.eu-west-1.amazonaws.com, sts",
    "*.amazonaws.com, undeclared.s3.amazonaws.com, s3",
    "*.eu-west-1.amazonaws.com, undeclared.s3.eu-west-1.amazonaws.com, s3",
    "*.s3.amazonaws.com, undeclared.s3.amazonaws.com, web",
    "sts.amazonaws.com, sts.amazonaws.com, web"
  })
  void aForwardForAwsLeavesS3AndSts(String site, String host, String expected) {
    lab.update(yaml("web: {'" + site + "': {forward: 'http://127.0.0.1:5000'}}"));

    assertThat(whoAnswers(host + ":443")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "db.test, tcp://127.0.0.1:5432, needs the port that clients dial",
    "db.test:5432, tcp://127.0.0.1, write tcp://HOST:PORT",
    "db.test:5432, tcp://127.0.0.1:5432/orders, no path",
    "db.test:5432, postgres://127.0.0.1:5432, tcp://HOST:PORT for any other protocol"
  })
  void refusesAForwardThatCannotWork(String site, String url, String message) {
    assertThatThrownBy(() -> lab.update(yaml("web: {'" + site + "': {forward: '" + url + "'}}")))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  private String whoAnswers(String target) {
    Policy policy =
        new Policy(
            lab.scenario().network(),
            lab.scenario().proxy(),
            List.of(),
            lab.simulators().services(lab.scenario()));

    Decision decision = policy.destination(Destination.of(Endpoint.parse(target, 0)), Route.PROXY);

    return decision instanceof Decision.Serve serve ? serve.service().name() : "upstream";
  }

  @ParameterizedTest
  @CsvSource({
    "aws, instance-data., true",
    "aws, instance-data.eu-west-1.compute.internal, true",
    "aws, metadata.goog, false",
    "gcp, metadata.goog, true",
    "gcp, instance-data, false",
    "gcp, instance-data.example.com, true"
  })
  void aMetadataNameResolvesOnlyOnItsCloud(String provider, String name, boolean resolves) {
    lab.update(yaml("cloud: {provider: " + provider + "}"));

    assertThat(lab.resolver(lab.view()).lookUp(name, Resolver.Type.A, null) != null)
        .isEqualTo(resolves);
  }

  private static Node yaml(String text) {
    return Documents.parse(text, SourceLocation.named("test"));
  }

  private String regionOf(String bucket) throws Exception {
    return get("https://" + bucket + ".s3.amazonaws.com/").headers().first("x-amz-bucket-region");
  }

  private String text(String url) throws Exception {
    Response response = get(url);
    assertThat(response.status()).as(url).isEqualTo(200);
    return new String(response.body().bytes(), UTF_8);
  }

  private Response get(String url) throws Exception {
    Request request = Request.of("GET", url);
    List<Service> serving =
        lab.simulators().services(lab.scenario()).stream()
            .filter(service -> service.serves(request.target()))
            .toList();
    assertThat(serving).as("services for " + url).isNotEmpty();
    return serving.get(0).handle(request);
  }
}
