package dev.proxyproof.acceptance.openshift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The boot that an install config implies, on each platform. */
class InstallerStubTest {
  private static final String PROXY =
      """
      proxy: {httpProxy: "http://proxy.corp.test:3128", httpsProxy: "http://proxy.corp.test:3128"}
      additionalTrustBundle: |
        -----BEGIN CERTIFICATE-----
      CERT
        -----END CERTIFICATE-----
      """;

  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  static void boot() throws Exception {
    String chains = Files.readString(Path.of("src/test/resources/openshift/chains.yaml"));
    String certificate =
        chains.replaceFirst("(?s).*BEGIN CERTIFICATE-----\\n(.*)\\n *-----END.*", "$1");
    for (String platform : new String[] {"aws", "azure", "gcp", "openstack"}) {
      Files.writeString(
          dir.resolve(platform + ".yaml"),
          "platform: {%s: {%s}}\n"
                  .formatted(platform, platform.equals("aws") ? "region: eu-west-1" : "")
              + PROXY.replace("CERT\n", certificate.stripIndent().indent(2)));
    }
    run =
        Run.of(
            dir,
            """
            network: {direct: open}
            web:
              files.test: {/x: hi}
              configs.test:
                /boot.ign: &boot '{"ignition":{"version":"3.2.0"},"storage":{"files":[{"path":"/x","contents":{"source":"https://files.test/x"}}]}}'
            s3: {buckets: {infra: {objects: {bootstrap.ign: *boot}}}}
            cases:
              aws: {installConfig: aws.yaml, proxy: {intercept: true}}
              openstack: {installConfig: &openstack {file: openstack.yaml, source: "https://configs.test/boot.ign"}}
              replaced: {installConfig: {file: gcp.yaml, source: "https://configs.test/boot.ign"}}
              blob: {installConfig: azure.yaml}
              gs:
                installConfig: &gs {file: gcp.yaml, source: "gs://infra/leaf"}
                cloud: &bucket {gcp: {buckets: {infra: {objects: {leaf: '{"ignition":{"version":"3.2.0"}}'}}}}}
              gs with variables: {installConfig: *gs, cloud: *bucket, run: {proxyEnv: true}}
              intercepted:
                installConfig: *openstack
                proxy: {intercept: true}
                run: {ignition: {attempts: 1}}
              cacert: {installConfig: *openstack, proxy: {intercept: true}, run: {trust: all}}
              booted:
                installConfig: openstack.yaml
                proxy: {intercept: true}
                run: {command: [curl, -fsS, "https://files.test/x"]}
              real s3:
                installConfig: {file: aws.yaml, source: "s3://infra/bootstrap.ign"}
                network: {direct: blocked}
                run:
                  exit: nonzero
                  command: ["%s", -platform=aws, -stage=fetch, -root=., -log-to-stdout]
            """
                .formatted(Needs.tool("ignition/usr/lib/dracut/modules.d/30ignition/ignition")));
  }

  @Test
  void aMergedStubKeepsItsProxyAndAReplacedOneLosesIt() throws Exception {
    assertThat(run.inCase("aws").errors()).as(run.out() + run.err()).isEmpty();
    assertThat(run.inCase("openstack").errors()).isEmpty();
    assertThat(run.inCase("replaced").errors()).containsExactly("bypass files.test");
  }

  @Test
  void theStorageClientsFindNoProxyVariablesUnlessTheScenarioAsks() throws Exception {
    assertThat(run.inCase("gs").errors()).containsExactly("bypass storage.googleapis.com");
    assertThat(run.inCase("blob").errors()).containsExactly("bypass cluster.blob.core.windows.net");
    assertThat(run.inCase("gs with variables").errors()).isEmpty();
  }

  @Test
  void onOpenStackTheBundleReachesOnlyTheBootedMachine() throws Exception {
    assertThat(run.inCase("intercepted").errors()).containsExactly("workload-failed");
    assertThat(run.inCase("intercepted").verdict().findValuesAsText("remedy"))
        .anyMatch(remedy -> remedy.contains("the cacert of clouds.yaml"));
    assertThat(run.inCase("cacert").errors()).isEmpty();
    assertThat(run.inCase("booted").errors()).isEmpty();
  }

  @Test
  void theMatrixGivesTheStageNoVariablesEither(@TempDir Path own) throws Exception {
    Files.writeString(own.resolve("scenario.yaml"), "installConfig: " + dir.resolve("azure.yaml"));

    Command.Result matrix =
        Command.proxyproof("matrix", "scenario.yaml", "--only", "plain").in(own).run();

    assertThat(matrix.exit()).isOne();
    assertThat(matrix.out()).contains("bypass: cluster.blob.core.windows.net");
  }

  @Test
  void theRealIgnitionsS3BypassOutsideUsEast1IsToldWhatHelps() throws Exception {
    Run real = run.inCase("real s3");

    assertThat(real.errors()).containsExactly("bypass s3.eu-west-1.amazonaws.com");
    assertThat(real.verdict().findValuesAsText("remedy"))
        .anyMatch(remedy -> remedy.contains("s3:// URL"))
        .noneMatch(remedy -> remedy.contains("set ignition.proxy"));
  }
}
