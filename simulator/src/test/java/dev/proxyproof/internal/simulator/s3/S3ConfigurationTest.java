package dev.proxyproof.internal.simulator.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.iam.AwsTestBase;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is set on a bucket or an object after it is made. boto3 tests the round trips. */
class S3ConfigurationTest extends AwsTestBase {
  private static final String TAGS =
      "<Tagging><TagSet><Tag><Key>a b</Key><Value>1&amp;+</Value></Tag></TagSet></Tagging>";

  @Test
  void tagsOutliveARestartAndLeaveTheScenariosObjectItsOwn() throws Exception {
    put("/written", "x");
    for (String url : List.of("/?tagging", "/digits?tagging", "/written?tagging")) {
      put(url, TAGS);
    }
    start("buckets: {infra: {objects: {digits: edited}}}");

    for (String url : List.of("/?tagging", "/digits?tagging", "/written?tagging")) {
      assertThat(get(url).one("Value")).as(url).isEqualTo("1&+");
    }
    assertThat(get("/digits").text()).isEqualTo("edited");
    call("DELETE", "/digits?tagging", "");
    start();
    assertThat(get("/digits?tagging").all("Tag")).isEmpty();
    assertThat(get("/written").text()).isEqualTo("x");
  }

  @Test
  void aBucketThatIsMadeAgainStartsWithNothingSet() throws Exception {
    put("/?tagging", TAGS);
    call("DELETE", "/digits", "");
    call("DELETE", "/", "");
    put("/", "");

    assertThat(get("/?tagging").result()).isEqualTo("404 NoSuchTagSet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/?tagging | <Tagging/> | 400 MalformedXML",
        "/?tagging | <Tagging><TagSet><Tag><Key>aws:a</Key></Tag></TagSet></Tagging> | 400 InvalidTag",
        "/absent?tagging | <Tagging><TagSet/></Tagging> | 404 NoSuchKey",
        "/?policy | not JSON | 400 MalformedPolicy",
        "/?policy | {\"Statement\": [{\"Effect\": \"Allow\"}]} | 400 MalformedPolicy",
        "/?publicAccessBlock | <Other/> | 400 MalformedXML",
        "/?lifecycle | <LifecycleConfiguration/> | 400 InvalidRequest",
        "/?encryption | <ServerSideEncryptionConfiguration/> | 400 MalformedXML"
      })
  void aBadDocumentIsNotKept(String url, String document, String result) throws Exception {

    assertThat(put(url, document).result()).isEqualTo(result);
    assertThat(storage().resolve("s3")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "PUT, aws:rot13, a, b",
    "PUT, AES256, x-amz-server-side-encryption-aws-kms-key-id, key",
    "PUT, AES256, x-amz-server-side-encryption-context, e30=",
    "PUT, AES256, x-amz-server-side-encryption-customer-algorithm, AES256",
    "PUT, , x-amz-server-side-encryption-aws-kms-key-id, key",
    "PUT, , x-amz-server-side-encryption-customer-key, a2V5",
    "GET, AES256, a, b"
  })
  void contradictoryEncryptionIsRefused(
      String verb, @Nullable String method, String header, String value) throws Exception {
    Reply reply =
        method == null
            ? call(verb, "/k", "", header, value)
            : call(verb, "/k", "", header, value, "x-amz-server-side-encryption", method);

    assertThat(reply.result()).isEqualTo("400 InvalidArgument");
    assertNothingStored();
  }

  @Test
  void aPreflightIsNotServedWhateverItsUrlWasSignedFor() throws Exception {
    for (String url :
        List.of(s3.presign("infra", "digits"), "/digits", "https://s3.amazonaws.com/")) {
      assertThat(anonymous("OPTIONS", url).result()).isEqualTo("501 NotImplemented");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "eusc-de-east-1, amazonaws.eu",
    "cn-north-1, amazonaws.com.cn",
    "us-gov-west-1, amazonaws.com",
    "us-iso-east-1, c2s.ic.gov",
    "us-isob-east-1, sc2s.sgov.gov",
    "eu-isoe-west-1, cloud.adc-e.uk",
    "us-isof-south-1, csp.hci.ic.gov"
  })
  void aBucketIsFoundOnlyInItsOwnPartition(String own, String domain) throws Exception {
    cloudRegion = own;
    String url = s3.presign("infra", "digits");

    assertThat(url).startsWith("https://infra.s3." + own + "." + domain + "/");
    assertThat(anonymous("GET", url).text()).isEqualTo("0123456789");
    assertThat(get("/digits").reason()).startsWith("NoSuchBucket").contains(domain);
    assertThat(get("https://s3.amazonaws.com/").all("Name")).containsExactly("far");
    assertThat(s3.serves(new Endpoint("s3." + own + ".amazonaws.com", 443)))
        .isEqualTo(domain.equals("amazonaws.com"));
  }
}
