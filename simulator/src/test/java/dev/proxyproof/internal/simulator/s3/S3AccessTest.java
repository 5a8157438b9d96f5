package dev.proxyproof.internal.simulator.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.binding.RecordFiles;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.iam.AwsTestBase;
import dev.proxyproof.internal.simulator.iam.Credentials;
import dev.proxyproof.internal.simulator.iam.RequestSigner;
import dev.proxyproof.internal.simulator.shared.TokenKey;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may do what, and with which proof. */
class S3AccessTest extends AwsTestBase {
  @ParameterizedTest
  @CsvSource({
    "STATIC, other, '', 403 SignatureDoesNotMatch",
    "UNKNOWN, s/e+cret, '', 403 InvalidAccessKeyId",
    "STATIC, s/e+cret, not-a-token, 400 InvalidToken"
  })
  void aWrongKeyStoresNothing(String id, String secret, String token, String result)
      throws Exception {
    key = new Credentials(id, secret, token, now);

    assertThat(put("/new", "x").result()).isEqualTo(result);
    assertNothingStored();
  }

  @Test
  void roleCredentialsLastUntilTheyExpire() throws Exception {
    key = iam.issue("123456789012", "node", "i-1", Duration.ofHours(1));

    now = now.plusSeconds(3599);
    assertThat(get("/digits").result()).isEqualTo("200");
    now = now.plusSeconds(1);
    assertThat(get("/digits").result()).isEqualTo("400 ExpiredToken");
  }

  @Test
  void roleCredentialsOutliveAResetButNotAnotherKeyInTheStorage() throws Exception {
    key = iam.issue("123456789012", "node", "i-1", Duration.ofHours(1));

    PrivateFiles.remove(storage());
    start();
    assertThat(get("/digits").result()).isEqualTo("200");

    RecordFiles.write(storage().resolve("iam/master-key.json"), new TokenKey.Saved("a".repeat(64)));
    start();
    assertThat(get("/digits").result()).isEqualTo("400 InvalidToken");
  }

  @Test
  void aSessionTokenIsGoodOnlyWithItsOwnKey() throws Exception {
    Credentials one = iam.issue("123456789012", "node", "i-1", Duration.ofHours(1));
    Credentials other = iam.issue("123456789012", "node", "i-1", Duration.ofHours(1));

    key = new Credentials(one.accessKeyId(), one.secretAccessKey(), other.sessionToken(), now);
    assertThat(get("/digits").result()).isEqualTo("400 InvalidToken");
    key = new Credentials(one.accessKeyId(), one.secretAccessKey(), "", now);
    assertThat(get("/digits").result()).isEqualTo("403 InvalidAccessKeyId");
  }

  @ParameterizedTest
  @CsvSource({
    "900, 200",
    "-900, 200",
    "901, 403 RequestTimeTooSkewed",
    "-901, 403 RequestTimeTooSkewed"
  })
  void aClockMayBeOffByFifteenMinutes(int seconds, String result) throws Exception {
    Request request = signed(request("GET", "/digits", ""));
    now = now.plusSeconds(seconds);

    assertThat(send(request).result()).isEqualTo(result);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      x-amz-acl     | public-read                   | 403 AccessDenied
      X-Amz-Date    | 20300101T000001Z              | 403 SignatureDoesNotMatch
      X-Amz-Date    | 20301301T000000Z              | 400 AuthorizationHeaderMalformed
      X-Amz-Date    | yesterday                     | 400 AuthorizationHeaderMalformed
      Authorization | AWS4-HMAC-SHA256              | 400 AuthorizationHeaderMalformed
      Authorization | AWS4-HMAC-SHA256 Credential=a | 400 AuthorizationHeaderMalformed
      Authorization | AWS4-ECDSA-P256-SHA256 a=b    | 501 NotImplemented
      Authorization | AWS STATIC                    | 400 InvalidArgument
      Authorization | Bearer abc                    | 400 InvalidArgument
      Authorization | ','                           | 400 InvalidArgument
      """)
  void aHeaderSetAfterSigningStoresNothing(String name, String value, String result)
      throws Exception {
    Request request = signed(request("PUT", "/new", "x"));

    Reply reply =
        send(RequestSigner.with(request, request.headers().with(name, value), request.body()));

    assertThat(reply.result()).isEqualTo(result);
    assertNothingStored();
  }

  @Test
  void aPresignedUrlReadsItsOwnObjectUntilItExpires() throws Exception {
    String url = s3.presign("GET", "far", "where", Duration.ofMinutes(1));

    assertThat(url).startsWith("https://far.s3.eu-central-1.amazonaws.com/where?");
    assertThat(anonymous("DELETE", url).result()).isEqualTo("403 SignatureDoesNotMatch");
    for (String changed :
        List.of(url.replace("/where", "/x"), url.replace("=60", "=61"), url + "&a")) {
      assertThat(anonymous("GET", changed).result()).isEqualTo("403 SignatureDoesNotMatch");
    }
    assertThat(anonymous("GET", url.replace("=60", "=604801")).result())
        .isEqualTo("400 AuthorizationQueryParametersError");
    now = now.plusSeconds(60);
    assertThat(anonymous("GET", url).text()).isEqualTo("Frankfurt");
    now = now.plusSeconds(1);
    assertThat(anonymous("GET", url).result()).isEqualTo("403 AccessDenied");
    assertThat(anonymous("GET", url).one("Message")).isEqualTo("Request has expired");
  }

  @Test
  void anExpiredUrlStoresNothingAndALiveOneStores() throws Exception {
    String brief = s3.presign("PUT", "infra", "a b", Duration.ofSeconds(1));
    String lasting = s3.presign("PUT", "infra", "a b", Duration.ofDays(7));
    now = now.plus(Duration.ofDays(6));

    assertThat(send(request("PUT", brief, "x")).result()).isEqualTo("403 AccessDenied");
    assertNothingStored();
    assertThat(send(request("PUT", lasting, "x")).result()).isEqualTo("200");
    assertThat(get("/a%20b").text()).isEqualTo("x");
    assertThatThrownBy(() -> s3.presign("PUT", "infra", "k", Duration.ofDays(8)))
        .hasMessageContaining("7 days");
  }

  @Test
  void versionTwoIsTakenOnlyWhereAwsTakesIt() throws Exception {
    long expires = now.getEpochSecond() + 60;
    String text = "GET\n\n\n" + expires + "\n/infra/digits";
    byte[] mac = Digests.hmac("HmacSHA1", "s/e+cret".getBytes(UTF_8), text.getBytes(UTF_8));
    String query =
        "?AWSAccessKeyId=STATIC&Expires="
            + expires
            + "&Signature="
            + Urls.encode(Base64.getEncoder().encodeToString(mac));

    assertThat(anonymous("GET", "/digits" + query).text()).isEqualTo("0123456789");
    assertThat(anonymous("GET", "/other" + query).result()).isEqualTo("403 SignatureDoesNotMatch");
    assertThat(anonymous("GET", "https://far.s3.amazonaws.com/where" + query).result())
        .isEqualTo("400 InvalidRequest");
    now = now.plusSeconds(61);
    assertThat(anonymous("GET", "/digits" + query).result()).isEqualTo("403 AccessDenied");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, open, /motd, 200",
    "GET, open, /, 200",
    "GET, open, /missing, 404 NoSuchKey",
    "GET, open, /?versions, 403 AccessDenied",
    "GET, open, /motd?response-content-type=a, 400 InvalidRequest",
    "PUT, open, /motd, 403 AccessDenied",
    "DELETE, open, /motd, 403 AccessDenied",
    "GET, infra, /digits, 403 AccessDenied",
    "GET, infra, /missing, 403 AccessDenied",
    "GET, infra, /, 403 AccessDenied",
    "PUT, new, /, 403 AccessDenied"
  })
  void aStrangerOnlyReadsAPublicBucket(String method, String bucket, String path, String result)
      throws Exception {
    assertThat(anonymous(method, "https://" + bucket + ".s3.amazonaws.com" + path).result())
        .isEqualTo(result);
    assertThat(files()).isEmpty();
  }

  @Test
  void aPublicObjectInAPrivateBucketIsReadButItsCopyIsNot() throws Exception {
    put("/shared", "x", "x-amz-acl", "public-read");
    put("/copy", "", "x-amz-copy-source", "infra/shared");

    assertThat(anonymous("GET", "/shared").text()).isEqualTo("x");
    assertThat(anonymous("GET", "/copy").result()).isEqualTo("403 AccessDenied");
  }

  @Test
  void theJournalsReasonHoldsNoPartOfACredential() throws Exception {
    Credentials real = iam.issue("123456789012", "node", "i-1", Duration.ofHours(1));
    key = new Credentials(real.accessKeyId(), "wrong", real.sessionToken(), now);

    Reply reply = get("/digits");

    assertThat(reply.one("CanonicalRequest")).contains(real.sessionToken());
    assertThat(reply.reason())
        .startsWith("SignatureDoesNotMatch")
        .doesNotContain(real.accessKeyId(), real.sessionToken());
  }
}
