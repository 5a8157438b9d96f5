package dev.proxyproof.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaremetalClientTest {
  @Test
  void enrolsPatchesAndDeploys(@TempDir Path dir) throws Exception {
    // One process reads all the commands, since the client takes a second to start.
    Files.writeString(
        dir.resolve("commands"),
        """
        driver list -f value
        node create --name m0 --driver redfish --driver-info redfish_password=hunter2 --uuid %1$s -f value -c provision_state
        port create --node %1$s 52:54:00:00:00:01 -f value -c address
        node manage m0 --wait
        node provide m0 --wait
        node set m0 --instance-info image_source=http://images.test/a --instance-info capabilities=secure_boot:true
        node deploy m0 --wait
        node set m0 --instance-info 'capabilities={\\"secure_boot\\":\\"true\\"}'
        node deploy m0 --wait
        node show m0 -f shell
        node undeploy m0 --wait
        node list -f value --fields name provision_state
        node delete m0
        """
            .formatted("3f0c7d52-6f3e-4a55-9d0a-0c1de0000001"));
    Run run =
        Run.of(
            dir,
            """
            ironic: {users: {ci: secret}, maxVersion: 1.75}
            run:
              command: [sh, -c, '"%s" <commands 2>&1']
              env:
                OS_ENDPOINT: http://ironic.cluster.test:6385
                OS_AUTH_TYPE: http_basic
                OS_USERNAME: ci
                OS_PASSWORD: secret
                HOME: ${workdir}
            expect: [{host: ironic.cluster.test, route: proxy}]
            """
                .formatted(Needs.program("baremetal")));

    assertThat(run.out())
        .as(run.err())
        .containsSubsequence(
            "redfish",
            "enroll",
            "52:54:00:00:00:01",
            "Error parsing capabilities",
            "provision_state=\"active\"",
            "secure_boot=\"True\"",
            "m0 available",
            "Deleted node m0")
        .doesNotContain("hunter2");
    assertThat(run.errors()).isEmpty();
  }
}
