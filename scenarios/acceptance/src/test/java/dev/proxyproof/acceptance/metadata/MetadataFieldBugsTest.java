package dev.proxyproof.acceptance.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Public bug reports about instance credentials, each staged broken and then fixed. */
class MetadataFieldBugsTest {
  private static final String METADATA = "169.254.169.254";

  @TempDir Path dir;

  /** aws/aws-sdk-kotlin#1315 and boto/boto#1146, both with boto3, which proxies metadata too. */
  @Test
  void proxiedMetadataFailsOrGivesTheProxysOwnRole() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            cloud: {instance: {role: worker}}
            cases:
              denied:
                run: {noProxy: [localhost], exit: nonzero}
                reproduces: [proxied-metadata]
              own-host:
                proxy: {metadata: own-host}
                run: {noProxy: [localhost]}
                reproduces: [proxied-metadata]
              fixed:
                proxy: {metadata: own-host}
            """,
            "--",
            Scripts.python("boto3"),
            Scripts.folder().resolve("whoami.py"));

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err()).contains("Unable to locate credentials");
    assertThat(run.inCase("denied").errors()).containsExactly("proxied-metadata " + METADATA);
    assertThat(run.inCase("own-host").errors()).containsExactly("proxied-metadata " + METADATA);
    assertThat(run.inCase("fixed").errors()).isEmpty();
    assertThat(run.out().lines())
        .containsExactly(
            "arn:aws:sts::123456789012:assumed-role/proxy-host/i-0fedcba9876543210",
            "arn:aws:sts::123456789012:assumed-role/worker/i-0123456789abcdef0");
  }

  /** aws/aws-sdk-go#2972, with rclone, which is built on that SDK. */
  @Test
  void aTokenReplyLostToTheHopLimitCostsTimeoutsAndEndsInVersionOne() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            cloud: {aws: {hops: 2}}
            s3: {buckets: {infra: {objects: {motd: "hello\\n"}}}}
            run: {unset: [AWS_CA_BUNDLE]}
            expect:
              - {host: 169.254.169.254, path: /latest/api/token, route: direct}
            cases:
              broken: {reproduces: [not-completed]}
              fixed: {cloud: {aws: {hopLimit: 2}}}
            """,
            "--",
            Needs.program("rclone"),
            "--config=/dev/null",
            "cat",
            ":s3,provider=AWS,env_auth=true:infra/motd");

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo("hello\nhello\n");
    assertThat(tokenRequests(run.inCase("broken")))
        .hasSizeGreaterThan(1)
        .containsOnly(
            "fault the token reply is lost: the workload is 2 hops away, and the hop limit is 1");
    assertThat(tokenRequests(run.inCase("fixed"))).containsExactly("served ");
  }

  private static List<String> tokenRequests(Run run) throws IOException {
    return run.attempts().stream()
        .filter(entry -> entry.path("method").asText().equals("PUT"))
        .map(entry -> entry.path("outcome").asText() + " " + entry.path("reason").asText())
        .toList();
  }
}
