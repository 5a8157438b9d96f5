package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** The AWS SDK with no setting at all: region and credentials come from the lab's metadata. */
@ProxyLab(yaml = "cloud: {region: eu-west-1}")
class DefaultCredentialsTest {
  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  @Test
  void theDefaultChainReadsMetadataAndThenS3(Lab lab) {
    lab.s3().put("infra", "bootstrap.ign", "{}");

    try (S3Client s3 = S3Client.create()) {
      assertThat(s3.getObjectAsBytes(r -> r.bucket("infra").key("bootstrap.ign")).asUtf8String())
          .isEqualTo("{}");
    }

    assertThat(lab)
        .fetched("169.254.169.254")
        .withPath("*/security-credentials/lab-role")
        .directly()
        .before(assertThat(lab).fetched("infra.s3.eu-west-1.amazonaws.com").viaProxy());
    assertThat(lab).hasNoBypass();
  }

  @Test
  void aClientThatOutlivesAResetKeepsItsCredentials(Lab lab) {
    try (S3Client s3 = S3Client.create()) {
      s3.createBucket(r -> r.bucket("logs"));
      lab.reset();

      s3.createBucket(r -> r.bucket("logs"));
      s3.putObject(r -> r.bucket("logs").key("a"), RequestBody.fromString("up"));
    }

    assertThat(lab.s3().get("logs", "a")).contains("up".getBytes(UTF_8));
    assertThat(lab).neverContacted("169.254.169.254");
  }
}
