package dev.proxyproof.acceptance.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients, with no endpoint and no credentials but those that metadata gives. */
class S3ClientsTest {
  private static final String SCENARIO =
      """
      s3:
        buckets:
          infra: {objects: {hello.txt: "hello\\n"}}
          far: {region: eu-central-1, objects: {where: Frankfurt}}
      run:
        timeout: 110s
        # A busy machine can take longer than the SDKs' one second.
        env: {AWS_METADATA_SERVICE_TIMEOUT: 30}
      expect:
        - {host: 169.254.169.254, path: /latest/meta-data/iam/security-credentials/*, route: direct}
        - {host: "*.amazonaws.com", method: PUT, route: proxy}
      """;

  @TempDir Path dir;

  /** The heap is smaller than the object. The optimising compiler is on, as TLS is slow without. */
  @Test
  void awsCliMovesOneHundredMebibytesInParts() throws Exception {
    Needs.sealed();
    Files.writeString(dir.resolve("scenario.yaml"), SCENARIO);
    Command.Result result =
        Command.of(Command.java(), "-Xmx64m", "-jar", Command.jar(), "run", "scenario.yaml")
            .and("--out", "out", "--", "sh", script("cli.sh"), Needs.program("aws"))
            .in(dir)
            .run();
    Run run = new Run(result.exit(), result.out(), result.err(), dir.resolve("out"));

    assertThat(run.exit()).as(run.err()).isZero();

    assertThat(run.out()).matches("hello\n\"[0-9a-f]{32}-13\"\n");
    assertThat(Collections.frequency(reasons(run), "UploadPart")).isEqualTo(13);
  }

  @Test
  void boto3UsesEveryKindOfOperation() throws Exception {
    String python = Needs.program("python3");
    Needs.that(Command.of(python, "-c", "import boto3").run().exit() == 0, "boto3 is missing");

    Run run = passing(python, script("boto.py"));

    assertThat(run.out()).isEqualTo("done\n");
    assertThat(reasons(run)).contains("UploadPartCopy", "ListObjectVersions", "AssumeRole");
    assertThat(run.folder().resolve("journal.jsonl"))
        .content()
        .doesNotContain("Signature=", "X-Amz-Credential", "ASIA");
  }

  @Test
  void rcloneCopiesATreeBothWays() throws Exception {
    Run run = passing("sh", script("rclone.sh"), Needs.program("rclone"));

    assertThat(run.out()).isEqualTo("far/\ninfra/\n");
    assertThat(reasons(run)).contains("CompleteMultipartUpload", "CopyObject", "DeleteBucket");
  }

  @Test
  void javaSdkMovesObjectsWithItsSyncAndAsyncClients() throws Exception {
    Run run = passing(SdkWorkload.command("transfer").toArray());

    assertThat(run.out()).isEqualTo("done\n");
    assertThat(reasons(run)).contains("PutObject", "CompleteMultipartUpload", "GetObject");
  }

  /** As in aws/aws-sdk-java#2558: the proxy is set on the client, and its role comes from STS. */
  @Test
  void stsCallBehindAClientsCredentialsGoesAroundItsProxy() throws Exception {
    Files.writeString(
        dir.resolve("config"),
        """
        [default]
        region = eu-west-3
        role_arn = arn:aws:iam::111122223333:role/deploy
        credential_source = Ec2InstanceMetadata
        """);
    String scenario =
        """
        cloud: {region: eu-west-3}
        s3: {buckets: {infra: {objects: {hello.txt: hello}}}}
        run:
          files: {config: {file: config}}
          env: {AWS_CONFIG_FILE: "${workdir}/config", CLIENT_PROXY: "${proxy.url}", AWS_METADATA_SERVICE_TIMEOUT: 30}
        expect:
          - {host: sts.eu-west-3.amazonaws.com, route: proxy}
          - {host: infra.s3.eu-west-3.amazonaws.com, path: /hello.txt, route: proxy}
        cases:
          broken: {network: {direct: open}, run: {proxyEnv: false}, reproduces: [bypass]}
          fixed: {network: {direct: open}, run: {proxyEnv: true}}
        """;

    Run run = run(scenario, SdkWorkload.command("read").toArray());

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo("hello\nhello\n");
    assertThat(run.inCase("broken").errors()).containsExactly("bypass sts.eu-west-3.amazonaws.com");
    assertThat(run.inCase("broken").verdict().at("/findings/0/remedy").asText())
        .contains("STS", "run.proxyEnv: true");
    assertThat(run.inCase("fixed").errors()).isEmpty();
  }

  private Run passing(Object... command) throws Exception {
    Run run = run(SCENARIO, command);
    assertThat(run.exit()).as(run.err()).isZero();
    return run;
  }

  private Run run(String scenario, Object... command) throws Exception {
    return Run.of(dir, scenario, Stream.concat(Stream.of("--"), Stream.of(command)).toArray());
  }

  private Path script(String name) throws IOException {
    try (InputStream in = getClass().getResourceAsStream(name)) {
      return Files.write(dir.resolve(name), in.readAllBytes());
    }
  }

  private static List<String> reasons(Run run) throws IOException {
    return run.attempts().stream().map(entry -> entry.path("reason").asText()).toList();
  }
}
