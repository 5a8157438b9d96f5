package dev.proxyproof.acceptance.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** cloud-init and Ignition, unmodified, on each of the four clouds. */
class BootAgentsTest {
  private static final String KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA me@desk";
  private static final String CONFIG =
      "{\"ignition\":{\"version\":\"3.2.0\"},\"passwd\":{\"users\":[{\"name\":\"zoë\"}]}}";
  private static final String GCP_STUB =
      "{\"ignition\":{\"version\":\"3.2.0\",\"config\":{\"replace\":{\"source\":\"gs://infra/node.ign\"}}}}";

  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  static void boot() throws Exception {
    Needs.tool("ignition");
    Scripts.python("requests", "jinja2", "jsonpatch.py", "configobj");
    run =
        Run.of(
            dir,
            """
            cloud:
              userData: 'CONFIG'
              instance:
                privateIp: 10.1.2.3
                publicIp: 203.0.113.7
                tags: {team: boot}
                sshKeys: {desk: KEY}
              aws: {tokens: required, tags: true}
              gcp:
                attributes: {enable-guest-attributes: "TRUE"}
                buckets: {infra: {objects: {node.ign: 'CONFIG'}}}
              openstack: {dhcp: false, vendorData: {motd: welcome}}
            cases:
              aws:
                cloud: {zone: eu-west-1b}
                run: {command: [sh, "BOOT", aws, "TOOLS"]}
              azure:
                cloud: {provider: azure}
                run: {command: [sh, "BOOT", azure, "TOOLS"]}
              gcp:
                cloud: {provider: gcp, userData: 'STUB'}
                run: {command: [sh, "BOOT", gcp, "TOOLS"]}
              openstack:
                cloud: {provider: openstack}
                run: {command: [sh, "BOOT", openstack, "TOOLS"]}
            """
                .replace("CONFIG", CONFIG)
                .replace("STUB", GCP_STUB)
                .replace("KEY", KEY)
                .replace("BOOT", Scripts.folder().resolve("boot.sh").toString())
                .replace("TOOLS", Needs.tool("cloud-init").getParent().toString()));
  }

  @Test
  void onAws() throws Exception {
    JsonNode found = booted("aws", CONFIG);
    assertThat(found.path("address").asText()).isEqualTo("10.1.2.3");
    assertThat(found.path("tag").asText()).isEqualTo("boot");
    assertThat(found.path("region").asText()).isEqualTo("eu-west-1");
  }

  @Test
  void onAzure() throws Exception {
    assertThat(booted("azure", CONFIG).path("mac").asText()).isEqualTo("02:00:0a:00:00:05");
    assertThat(run.inCase("azure").attempts())
        .filteredOn(entry -> entry.path("service").asText().equals("azure-wireserver"))
        .extracting(entry -> entry.path("reason").asText())
        .contains("the guest reported Ready");
  }

  @Test
  void onGcpWithTheConfigInCloudStorage() throws Exception {
    assertThat(booted("gcp", GCP_STUB).path("zone").asText()).isEqualTo("us-central1-a");
  }

  @Test
  void onOpenStack() throws Exception {
    JsonNode found = booted("openstack", CONFIG);
    assertThat(found.path("address").asText()).isEqualTo("10.1.2.3");
    assertThat(found.path("ec2Address").asText()).isEqualTo("10.1.2.3");
    assertThat(found.path("vendorData").asText()).isEqualTo("welcome");
  }

  /** Checks what holds on every platform, and gives what cloud-init found. */
  private static JsonNode booted(String platform, String userData) throws Exception {
    assertThat(run.inCase(platform).errors()).as(run.out() + run.err()).isEmpty();
    assertThat(run.inCase(platform).attempts())
        .filteredOn(entry -> entry.path("service").asText().equals(platform + "-metadata"))
        .isNotEmpty()
        .allMatch(entry -> entry.path("status").asInt() == 200);

    ObjectMapper json = new ObjectMapper();
    JsonNode fetched = json.readTree(dir.resolve(platform + "/ignition.json").toFile());
    assertThat(fetched.at("/passwd/users/0/name").asText()).isEqualTo("zoë");

    JsonNode found = json.readTree(dir.resolve(platform + "/cloud-init.json").toFile());
    assertThat(found.get("complaints")).isEmpty();
    assertThat(found.path("userData").asText()).isEqualTo(userData);
    assertThat(found.path("keys")).extracting(JsonNode::asText).containsExactly(KEY);
    return found;
  }
}
