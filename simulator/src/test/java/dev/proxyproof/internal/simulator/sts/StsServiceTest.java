package dev.proxyproof.internal.simulator.sts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.iam.AwsTestBase;
import dev.proxyproof.internal.simulator.iam.Credentials;
import dev.proxyproof.internal.simulator.iam.IamSettings;
import dev.proxyproof.internal.simulator.iam.RequestSigner;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** STS, and the keys of a scenario's {@code iam}. */
class StsServiceTest extends AwsTestBase {
  private static final String STS = "https://sts.amazonaws.com/";
  private static final String WHO = "Action=GetCallerIdentity";
  private static final String ROLE =
      "&RoleArn=arn:aws:iam::111122223333:role/team/deploy&RoleSessionName=boot";
  private static final String ASSUME = "Action=AssumeRole" + ROLE;

  @ParameterizedTest
  @CsvSource({
    "sts.amazonaws.com, us-east-1, aws",
    "sts.eu-west-3.amazonaws.com, eu-west-3, aws",
    "sts-fips.us-west-2.amazonaws.com, us-west-2, aws",
    "sts.us-west-2.api.aws, us-west-2, aws",
    "sts.cn-north-1.amazonaws.com.cn, cn-north-1, aws-cn",
    "sts.us-gov-west-1.amazonaws.com, us-gov-west-1, aws-us-gov",
    "sts.eusc-de-east-1.api.amazonwebservices.eu, eusc-de-east-1, aws-eusc"
  })
  void eachEndpointTakesOnlyItsOwnRegion(String host, String own, String partition)
      throws Exception {
    String url = "https://" + host + "/";

    region = own;
    assertThat(call("POST", url, WHO).one("Arn"))
        .isEqualTo("arn:" + partition + ":iam::123456789012:user/ci");
    assertThat(call("POST", url, ASSUME).status()).isEqualTo(partition.equals("aws") ? 200 : 403);
    assertThat(get(url + "?" + WHO).one("Account")).isEqualTo("123456789012");
    region = "ap-south-1";
    assertThat(call("POST", url, WHO).result()).isEqualTo("403 SignatureDoesNotMatch");
    assertThat(sts.serves(new Endpoint(host, 80))).isFalse();
    assertThat(sts.serves(new Endpoint("sts." + own + ".c2s.ic.gov", 443))).isFalse();
  }

  @Test
  void anAssumedRoleIsKnownToStsAndS3UntilItExpires() throws Exception {
    key = credentials(call("POST", STS, ASSUME + "&DurationSeconds=900"));

    assertThat(key.expiration()).isEqualTo("2030-01-01T00:15:00Z");
    assertThat(call("POST", STS, WHO).one("Arn"))
        .isEqualTo("arn:aws:sts::111122223333:assumed-role/deploy/boot");
    assertThat(get("/digits").result()).isEqualTo("200");
    now = key.expiration();
    assertThat(call("POST", STS, WHO).result()).isEqualTo("403 ExpiredToken");
  }

  @Test
  void aRoleThatAssumesAnotherGetsAtMostAnHour() throws Exception {
    key = credentials(call("POST", STS, ASSUME + "&DurationSeconds=43200"));

    assertThat(call("POST", STS, ASSUME + "&DurationSeconds=3601").result())
        .isEqualTo("400 ValidationError");
    assertThat(call("POST", STS, ASSUME).result()).isEqualTo("200");
  }

  @Test
  void aWebIdentityNeedsNoSignatureButMustNotHaveExpired() throws Exception {
    String claims =
        "{\"sub\":\"<pod>\",\"aud\":[\"sts\"],\"exp\":" + (now.getEpochSecond() + 1) + "}";
    String jwt =
        "e30."
            + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8))
            + ".c2ln";

    Reply reply = withToken(jwt);
    key = credentials(reply);

    assertThat(reply.one("SubjectFromWebIdentityToken")).isEqualTo("<pod>");
    assertThat(reply.one("Audience")).isEqualTo("sts");
    assertThat(get("/digits").result()).isEqualTo("200");
    now = now.plusSeconds(1);
    assertThat(withToken(jwt).result()).isEqualTo("400 ExpiredTokenException");
    assertThat(withToken("not.a.jwt").one("SubjectFromWebIdentityToken")).isEqualTo("unknown");
    assertThat(withToken("").result()).isEqualTo("400 ValidationError");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 400 MissingAction",
    "Action=%3Cb%3E, 400 InvalidAction",
    "Action=AssumeRole&RoleArn=deploy&RoleSessionName=boot, 400 ValidationError",
    "Action=AssumeRole&RoleArn=arn:aws:iam::111122223333:role/deploy, 400 ValidationError",
    ASSUME + "&DurationSeconds=899, 400 ValidationError",
    ASSUME + "&DurationSeconds=43201, 400 ValidationError",
    ASSUME + "&DurationSeconds=long, 400 ValidationError"
  })
  void aBadRequestGetsStssError(String form, String result) throws Exception {
    assertThat(call("POST", STS, form).result()).isEqualTo(result);
  }

  @Test
  void aMissingActionIsRefusedByName() throws Exception {
    Reply reply = call("POST", STS, "Action=GetSessionToken");

    assertThat(reply.result()).isEqualTo("501 NotImplemented");
    assertThat(reply.one("Message")).endsWith(" GetSessionToken");
  }

  @Test
  void aCallerMustProveItsKeyAndItsRequest() throws Exception {
    Request asked = signed(request("POST", STS, WHO));
    Request other =
        RequestSigner.with(
            asked, asked.headers(), new ByteArrayInputStream(ASSUME.getBytes(UTF_8)));

    assertThat(send(other).result()).isEqualTo("403 SignatureDoesNotMatch");
    assertThat(send(request("POST", STS, ASSUME)).result())
        .isEqualTo("403 MissingAuthenticationToken");
    assertThat(send(request("POST", STS, WHO, "Authorization", "AWS4-HMAC-SHA256")).result())
        .isEqualTo("400 IncompleteSignature");
    iamSettings = "keys: []";
    assertThat(call("POST", STS, WHO).result()).isEqualTo("403 InvalidClientTokenId");
  }

  @Test
  void aListOfRolesShutsOutTheOthers() throws Exception {
    iamSettings += "\nroles: [deploy]";

    assertThat(call("POST", STS, ASSUME).result()).isEqualTo("200");
    assertThat(call("POST", STS, ASSUME.replace("deploy", "admin")).result())
        .isEqualTo("403 AccessDenied");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      keys: [{accessKeyId: A}]                                     | secretAccessKey
      keys: [{accessKeyId: a/b, secretAccessKey: s}]               | a key's id is
      keys: [{accessKeyId: A, secretAccessKey: s, accountId: 12}]  | 12 digits
      keys: [&k {accessKeyId: A, secretAccessKey: s}, *k]          | listed twice
      roles: ["arn:aws:iam::111122223333:role/deploy"]             | the last part of its ARN
      """)
  void aMistakeInTheScenarioIsNamed(String yaml, String message) {
    assertThatThrownBy(() -> Binder.bind(yaml, IamSettings.class))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  private Reply withToken(String token) throws Exception {
    return send(
        request(
            "POST", STS, "Action=AssumeRoleWithWebIdentity" + ROLE + "&WebIdentityToken=" + token));
  }

  private static Credentials credentials(Reply reply) throws Exception {
    return new Credentials(
        reply.one("AccessKeyId"),
        reply.one("SecretAccessKey"),
        reply.one("SessionToken"),
        Instant.parse(reply.one("Expiration")));
  }

  @Test
  void aFormAboveTheLimitIsRefused() throws IOException {
    Request request = signed(request("POST", STS, WHO + "&a=" + "a".repeat(64 << 10)));
    assertThatThrownBy(() -> sts.handle(request)).hasMessage("status 413");
  }
}
