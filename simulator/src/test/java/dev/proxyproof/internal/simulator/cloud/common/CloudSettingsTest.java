package dev.proxyproof.internal.simulator.cloud.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.simulator.cloud.CloudTestBase;
import dev.proxyproof.internal.simulator.cloud.Clouds;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.iam.IamSettings;
import dev.proxyproof.internal.simulator.s3.S3Service;
import dev.proxyproof.internal.simulator.s3.S3Settings;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.tls.Authority;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudSettingsTest extends CloudTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          account: 42                                        | an AWS account has 12 digits
          region: us east                                    | 'us east' is not a valid region
          credentialLife: 0s                                 | 1s or longer
          instance: {privateIp: 10.0.0}                      | is no IPv4 address
          instance: {ipv6: 10.0.0.1}                         | is no IPv6 address
          instance: {mac: 02-00}                             | write it like 02:00:0a:00:00:05
          instance: {prefixLength: 31}                       | 8 to 30 bits
          instance: {role: 'arn:aws:iam::1:role/x'}          | not an ARN
          instance: {sshKeys: {me: id_rsa.pub}}              | the one line of a .pub file
          aws: {hopLimit: 0}                                 | from 1 to 64
          aws: {hops: 0}                                     | 1 hop away
          aws: {tokens: requird}                             | required
          {aws: {tags: true}, instance: {tags: {a/b: c}}}    | cannot serve a tag named 'a/b'
          values: {placement/region: x}                      | starts with one of meta-data, dynamic
          {provider: gcp, omit: [/]}                         | starts with one of instance, project
          {provider: azure, events: [rebalance]}             | Azure announces no rebalance event
          {provider: openstack, events: [reboot]}            | OpenStack announces no reboot event
          gcp: {attributes: {a b: c}}                        | GCP refuses the name 'a b'
          gcp: {buckets: {UPPER: {}}}                        | GCP refuses the name 'UPPER'
          """)
  void aMistakeIsNamedWithItsLine(String yaml, String message) {
    assertThatThrownBy(() -> set("# the cloud\n" + yaml))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("scenario:2")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"aws,16384", "azure,65536", "gcp,262144", "openstack,49149"})
  void userDataHasTheProvidersLimit(String provider, int limit) {
    set("provider: " + provider + "\nuserData: " + "x".repeat(limit));
    assertThatThrownBy(() -> set("provider: " + provider + "\nuserData: " + "x".repeat(limit + 1)))
        .hasMessageContaining("has " + (limit + 1) + " bytes")
        .hasMessageContaining("at most " + limit);
  }

  @Test
  void aTemplateThatGrowsPastTheLimitIsNotServed() throws Exception {
    set("userData: {templateText: '${big}'}");
    Reply reply = get(IP + "/latest/user-data");
    assertThat(reply.status()).isEqualTo(500);
    assertThat(reply.reason()).contains("20000 bytes", "at most 16384");
  }

  @Test
  void onlyTheChosenProviderAnswersAndTheChoiceCanChange() {
    for (String provider : List.of("aws", "azure", "gcp", "openstack")) {
      set("provider: " + provider);
      assertThat(servers("169.254.169.254", 80)).containsExactly(provider + "-metadata");
      assertThat(servers("169.254.169.254", 443)).isEmpty();
      assertThat(servers("169.254.170.2", 80)).isEmpty();
    }
    set("provider: none");
    assertThat(servers("169.254.169.254", 80)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "aws: {container: ecs}",
    "aws: {container: eks}",
    "provider: azure",
    "provider: gcp",
    "provider: openstack"
  })
  void eachNoProxyHostIsServedAndJudgedAsMetadata(String yaml) {
    set(yaml);
    assertThat(Binder.bind(yaml, CloudSettings.class).metadataHosts())
        .hasSizeGreaterThan(1)
        .allMatch(host -> Hosts.isMetadata(host) && servers(host, 80).size() == 1);
  }

  @Test
  void aStartMakesOnlyTheChosenProviderAndNoKeyOrFile() {
    SimulatorContext untouched =
        new SimulatorContext(
            new Journal(),
            text -> fail("a template was expanded"),
            new Authority("test"),
            () -> fail("the storage was used"),
            Clock.systemUTC());
    CloudSettings settings =
        Binder.bind("{provider: azure, userData: {templateText: x}}", CloudSettings.class);
    Iam iam = new Iam(() -> Binder.bind("", IamSettings.class), untouched);

    List<Service> services = new ArrayList<>(new Clouds(() -> settings, iam, untouched).services());
    services.add(
        new S3Service(
            () -> Binder.bind("buckets: {b: {objects: {k: {templateText: x}}}}", S3Settings.class),
            () -> "us-east-1",
            iam,
            untouched));

    assertThat(services)
        .extracting(Service::name)
        .containsOnly(
            "azure-metadata", "azure-wireserver", "token-keys", "azure-blob", "gcs", "s3");
  }

  @Test
  void oneDescriptionFeedsEveryProvider() throws Exception {
    String instance = "\ninstance: {privateIp: 10.1.2.3, type: big}\nuserData: héllo";
    set("provider: aws" + instance);
    assertThat(get(IP + "/latest/meta-data/local-ipv4").text()).isEqualTo("10.1.2.3");
    assertThat(get(IP + "/latest/user-data").text()).isEqualTo("héllo");

    set("provider: azure" + instance);
    Reply azure = get(IP + "/metadata/instance?api-version=2021-08-01", "Metadata", "true");
    assertThat(azure.at("network/interface/0/ipv4/ipAddress/0/privateIpAddress"))
        .isEqualTo("10.1.2.3");
    assertThat(azure.at("compute/userData")).isEqualTo("aMOpbGxv");

    set("provider: gcp" + instance);
    Reply gcp =
        get(IP + "/computeMetadata/v1/instance/?recursive=true", "Metadata-Flavor", "Google");
    assertThat(gcp.at("networkInterfaces/0/ip")).isEqualTo("10.1.2.3");
    assertThat(gcp.at("attributes/user-data")).isEqualTo("héllo");

    set("provider: openstack" + instance);
    assertThat(get(IP + "/latest/meta-data/instance-type").text()).isEqualTo("big");
    assertThat(get(IP + "/openstack/latest/user_data").text()).isEqualTo("héllo");
  }
}
