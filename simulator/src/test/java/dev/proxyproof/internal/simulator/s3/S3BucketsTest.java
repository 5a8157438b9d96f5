package dev.proxyproof.internal.simulator.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.iam.AwsTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Buckets, their regions and names, and the operations that the lab lacks. */
class S3BucketsTest extends AwsTestBase {
  private static final String MADE = "https://s3.amazonaws.com/made";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://far.s3.amazonaws.com",
        "http://far.s3.eu-central-1.amazonaws.com",
        "https://far.s3-eu-central-1.amazonaws.com",
        "https://far.s3.dualstack.eu-central-1.amazonaws.com",
        "https://far.s3-fips.eu-central-1.amazonaws.com",
        "https://s3.eu-central-1.amazonaws.com/far"
      })
  void aBucketAnswersUnderEachOfItsNames(String base) throws Exception {
    region = "eu-central-1";

    assertThat(get(base + "/where").text()).isEqualTo("Frankfurt");
  }

  @ParameterizedTest
  @CsvSource({
    "ec2.us-east-1.amazonaws.com, 443",
    "far.s3.amazonaws.com.example.com, 443",
    "nots3.amazonaws.com, 443",
    "far.s3-website-us-east-1.amazonaws.com, 80",
    "123456789012.s3-control.us-east-1.amazonaws.com, 443",
    "far.s3.amazonaws.com, 8443"
  })
  void otherTargetsAreNotS3(String host, int port) {
    assertThat(s3.serves(new Endpoint(host, port))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://s3.amazonaws.com/far", "https://far.s3.us-east-1.amazonaws.com"})
  void anotherRegionsEndpointRedirects(String base) throws Exception {
    Reply reply = put(base + "/new", "x");

    assertThat(reply.result()).isEqualTo("301 PermanentRedirect");
    assertThat(reply.one("Endpoint")).isEqualTo("far.s3.eu-central-1.amazonaws.com");
    assertThat(reply.header("Location")).isNull();
    assertThat(anonymous("HEAD", base).header("x-amz-bucket-region")).isEqualTo("eu-central-1");
    assertThat(get(base + "/?location").one("LocationConstraint")).isEqualTo("eu-central-1");
    assertThat(s3.keys("far")).containsExactly("where");
  }

  @Test
  void aSignatureForAnotherRegionIsToldTheRightOne() throws Exception {
    Reply reply = get("https://far.s3.amazonaws.com/where");

    assertThat(reply.result()).isEqualTo("400 AuthorizationHeaderMalformed");
    assertThat(reply.one("Region")).isEqualTo("eu-central-1");
  }

  @Test
  void aBucketIsCreatedListedAndDeletedOnceEmpty() throws Exception {
    assertThat(put(MADE, "").result()).isEqualTo("200");
    assertThat(put(MADE + "/k", "x").result()).isEqualTo("200");
    assertThat(put(MADE, "").result()).isEqualTo("200");
    assertThat(put(MADE, in("eu-west-1")).result()).isEqualTo("409 BucketAlreadyOwnedByYou");

    Reply first = get("https://s3.amazonaws.com/?max-buckets=3");
    String next = "https://s3.amazonaws.com/?continuation-token=" + first.one("ContinuationToken");
    assertThat(first.all("Name")).containsExactly("far", "infra", "made");
    assertThat(get(next).all("Name")).containsExactly("open");

    assertThat(call("DELETE", MADE, "").result()).isEqualTo("409 BucketNotEmpty");
    call("DELETE", MADE + "/k", "");
    assertThat(call("DELETE", MADE, "").result()).isEqualTo("204");
    assertThat(get(MADE).result()).isEqualTo("404 NoSuchBucket");
  }

  @Test
  void aRegionalEndpointCreatesOnlyInItsRegion() throws Exception {
    String url = "https://made.s3.eu-west-1.amazonaws.com/";
    region = "eu-west-1";

    assertThat(put(url, "").result()).isEqualTo("400 IllegalLocationConstraintException");
    assertThat(put(url, in("us-east-1")).result()).isEqualTo("400 InvalidLocationConstraint");
    assertThat(put(url, "<CreateBucketConfiguration>").result()).isEqualTo("400 MalformedXML");
    assertThat(get(url).result()).isEqualTo("404 NoSuchBucket");
    assertThat(put(url, in("eu-west-1")).result()).isEqualTo("200");
    assertThat(call("HEAD", url, "").header("x-amz-bucket-region")).isEqualTo("eu-west-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "a..b", "Upper", "ab", "10.0.0.1", "a%5Cb", "a%20b"})
  void aBadNameMakesNoFolder(String name) throws Exception {
    assertThat(put("https://s3.amazonaws.com/" + name, "").result())
        .isEqualTo("400 InvalidBucketName");
    assertThat(storage().resolve("s3")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /?policyStatus, GetBucketPolicyStatus",
    "PUT, /?versioning, PutBucketVersioning",
    "DELETE, /?cors, DeleteBucketCors",
    "GET, /?session, CreateSession",
    "POST, /, PostObject",
    "GET, /digits?attributes, GetObjectAttributes",
    "PUT, /digits?acl, PutObjectAcl",
    "POST, /digits?restore, RestoreObject",
    "POST, /digits?select&select-type=2, SelectObjectContent"
  })
  void aMissingOperationIsRefusedByName(String method, String url, String name) throws Exception {
    Reply reply = call(method, url, "");

    assertThat(reply.result()).isEqualTo("501 NotImplemented");
    assertThat(reply.one("Message")).endsWith(" " + name);
    assertThat(reply.reason()).endsWith(" " + name);
    assertNothingStored();
  }

  @ParameterizedTest
  @CsvSource({
    "PATCH, /digits, 405 MethodNotAllowed",
    "POST, /digits, 405 MethodNotAllowed",
    "DELETE, /digits?cors, 400 InvalidArgument",
    "DELETE, /?uploadId=1, 400 InvalidArgument",
    "PUT, /digits?partNumber=1, 400 InvalidArgument"
  })
  void aRequestThatIsNoOperationChangesNothing(String method, String url, String result)
      throws Exception {
    assertThat(call(method, url, "").result()).isEqualTo(result);
    assertNothingStored();
  }

  @Test
  void anErrorIsS3sOwnXml() throws Exception {
    Reply reply = get("/%3Ca%26b%3E");

    assertThat(reply.result()).isEqualTo("404 NoSuchKey");
    assertThat(reply.header("Content-Type")).isEqualTo("application/xml");
    assertThat(reply.one("Key")).isEqualTo("<a&b>");
    assertThat(reply.one("RequestId")).isEqualTo(reply.header("x-amz-request-id"));
    assertThat(reply.one("HostId")).isEqualTo(reply.header("x-amz-id-2"));
  }

  private static String in(String region) {
    return "<CreateBucketConfiguration><LocationConstraint>"
        + region
        + "</LocationConstraint></CreateBucketConfiguration>";
  }
}
