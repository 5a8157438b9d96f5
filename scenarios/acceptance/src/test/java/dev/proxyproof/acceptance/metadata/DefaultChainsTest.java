package dev.proxyproof.acceptance.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The vendors' SDKs find their credentials with no endpoint set, and the tokens verify. */
class DefaultChainsTest {
  @TempDir Path dir;

  @Test
  void azureIdentityGetsATokenThatThePublishedKeysVerify() throws Exception {
    Run run =
        run(
            "cloud: {provider: azure, instance: {role: reader}}",
            "sdk azure | python verify_azure.py");
    assertThat(run.out()).contains("azure verified reader");
  }

  @Test
  void googleAuthGetsTokensInJavaAndPython() throws Exception {
    Run run =
        run(
            """
            cloud:
              provider: gcp
              account: acme
              gcp: {buckets: {infra: {objects: {dir/a b.txt: private}}}}
            """,
            "sdk google && python google_client.py");
    assertThat(run.out())
        .contains(
            "java lab-role@acme.iam.gserviceaccount.com https://accounts.google.com ya29.",
            "python project acme",
            "python object private",
            "python verified lab-role@acme.iam.gserviceaccount.com");
    assertThat(run.attempts())
        .as("the name is kept, although it also resolves to the metadata address")
        .filteredOn(entry -> entry.path("path").asText().endsWith("/token"))
        .extracting(entry -> entry.path("host").asText())
        .containsOnly("metadata.google.internal");
  }

  @Test
  void theAwsSdkTakesThePodsRoleOnEks() throws Exception {
    Run run =
        run(
            "cloud: {region: eu-west-1, aws: {container: eks, containerRole: pod, tokens: required}}",
            "sdk aws");
    assertThat(run.out()).contains("arn:aws:sts::123456789012:assumed-role/pod/");
    assertThat(run.attempts())
        .extracting(entry -> entry.path("route").asText() + " " + entry.path("host").asText())
        .contains("direct 169.254.170.23", "proxy sts.eu-west-1.amazonaws.com");
  }

  @Test
  void boto3TakesTheTasksRoleOnEcsAndOpenSslVerifiesTheIdentityDocument() throws Exception {
    Needs.program("curl");
    Needs.program("openssl");
    Run run =
        run(
            """
            cloud:
              aws: {container: ecs, containerRole: task, tokens: required}
              values: {dynamic/instance-identity/document/kernelId: aki-1}
            """,
            "python whoami.py && sh \"$scripts/identity.sh\"");
    assertThat(run.out()).contains("arn:aws:sts::123456789012:assumed-role/task/", "Verified OK");
    assertThat(dir.resolve("signed")).content().contains("\"kernelId\" : \"aki-1\"");
  }

  private Run run(String scenario, String commands) throws Exception {
    String functions =
        """
        export AWS_METADATA_SERVICE_TIMEOUT=30
        java=$1 classes=$2 main=$3 python=$4 scripts=$5
        sdk() { "$java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$classes" "$main" "$1"; }
        python() { "$python" "$scripts/$1"; }
        """;
    Run run =
        Run.of(
            dir,
            scenario,
            "--",
            "sh",
            "-c",
            functions + commands,
            "sh",
            Command.java(),
            System.getProperty("java.class.path"),
            DefaultChains.class.getName(),
            Scripts.python("boto3", "google/auth", "jwt", "cryptography"),
            Scripts.folder());
    assertThat(run.exit()).as(run.err()).isZero();
    return run;
  }
}
