package dev.proxyproof.internal.openshift.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.Problems;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkChecksTest {
  private static final String HEAD =
      "baseDomain: corp.test\nmetadata: {name: prod}\npullSecret: '{\"auths\":{}}'\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          machineCIDR: 192.168.7.0                                 | error: networking.machineCIDR: this is not a CIDR
          serviceCIDR: 172.31.0.1/16                               | error: networking.serviceCIDR: invalid network address
          machineNetwork: [{cidr: 192.168.7.10/23}]                | write 192.168.6.0/23
          machineNetwork: [{cidr: "fd00::5/64"}]                   | write fd00::/64
          machineNetwork: [{cidr: 0.0.0.0/0}]                      | address must be specified
          machineNetwork: [{cidr: 10.0.0.0/8}]                     | overlaps the default cluster network 10.128.0.0/14
          machineNetwork: [{cidr: 10.1.0.0/16}, {cidr: 10.1.2.0/24}] | overlaps the machine network 10.1.0.0/16
          machineNetwork: [{cidr: 100.64.3.0/24}]                  | or set networking.ovnKubernetesConfig
          machineNetwork: [{cidr: 100.88.3.0/24}]                  | overlaps the default OVN internal network
          machineNetwork: [{cidr: 100.64.3.0/24}], type: Calico    |
          machineNetworks: [{cidr: 10.1.0.0/16}]                   | did you mean 'machineNetwork'?
          serviceNetwork: [172.0.0.0/11]                           | too large
          serviceNetwork: [172.30.0.0/16, 172.31.0.0/16]           | too many service networks
          clusterNetwork: [{cidr: 10.64.0.0/14}]                   | warning: networking.clusterNetwork[0].hostPrefix: it is missing
          clusterNetwork: [{cidr: 10.64.0.0/24, hostPrefix: 23}]   | is larger than 10.64.0.0/24
          clusterNetwork: [{cidr: "fd01::/48", hostPrefix: 60}]    | must be 64
          clusterNetworks: [{cidr: 10.64.0.0/14, hostSubnetLength: 9}, {cidr: 10.68.0.0/14, hostPrefix: 24}] | write 23
          ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 10.0.0.0/20}}   | overlaps the default machine network
          ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.99.0.0/23}} | too small for the 512 nodes
          ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.99.0.0/22}} |
          """)
  void judgesEachRange(String networking, String expected) {
    assertOnly(problems("aws: {}", networking, "http://p", ""), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100.64.0.9 | 100.99.0.0/16 |
          100.99.0.9 | 100.99.0.0/16 | error: proxy.httpsProxy: the proxy's address 100.99.0.9 is part of the OVN join
          100.64.0.9 |               | warning: proxy.httpsProxy: the proxy's address 100.64.0.9 is part of OVN's default
          """)
  void holdsTheProxyToTheFilesJoinSubnet(String proxy, String join, String expected) {
    String networking =
        join == null ? "" : "ovnKubernetesConfig: {ipv4: {internalJoinSubnet: " + join + "}}";

    assertOnly(problems("aws: {}", networking, "http://" + proxy, ""), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          baremetal: {apiVIPs: [10.7.0.5, "fd00::5/64"]}              | | error: platform.baremetal.apiVIPs[1]: this is not an IP
          baremetal: {ingressVIP: apps.corp.test}                     | | error: platform.baremetal.ingressVIP: this is not an IP
          ovirt: {api_vip: 10.7.0.5, ingress_vips: [10.7.0.5]}        | | it is also the API's VIP
          baremetal: {apiVIPs: [10.7.0.5, 10.7.0.6]}                  | | too many VIPs
          baremetal: {apiVIPs: [10.7.0.5], apiVIP: 10.7.0.6}          | | deprecated
          baremetal: {apiVIPs: [10.7.0.5], apiVIP: 10.7.0.5}          | |
          baremetal: {apiVIPs: [10.8.0.5]}                            | | error: platform.baremetal.apiVIPs[0]: 10.8.0.5 is outside
          baremetal: {apiVIP: 10.8.0.5, loadBalancer: {type: UserManaged}} | | add it to proxy.noProxy
          vsphere: {apiVIPs: [10.7.0.5]}                              | | warning: platform.vsphere.ingressVIPs: it is missing
          vsphere: {apiVIPs: [10.7.0.5], ingressVIPs: [10.8.0.6]}     | | warning: platform.vsphere.ingressVIPs[0]: 10.8.0.6 is outside
          vsphere: {apiVIPs: [10.7.0.5], ingressVIPs: [10.8.0.6]}     | 10.8.0.0/16 |
          """)
  void judgesEachVip(String platform, String noProxy, String expected) {
    assertOnly(
        problems(platform, "machineCIDR: 10.7.0.0/24", "http://p", noProxy == null ? "" : noProxy),
        expected);
  }

  @Test
  void warnsOfADefaultMachineNetworkWhereNodesMayLieOutsideIt() {
    String warning = "nodes outside that reach each other through the proxy";

    assertOnly(problems("none: {}", "", "http://p", ""), warning);
    assertThat(problems("vsphere: {apiVIP: 10.8.0.5, ingressVIP: 10.8.0.6}", "", "http://p", ""))
        .allMatch(problem -> problem.startsWith("warning"))
        .anyMatch(problem -> problem.contains(warning));
    assertThat(problems("vsphere: {apiVIP: 10.0.0.5, ingressVIP: 10.0.0.6}", "", "http://p", ""))
        .isEmpty();
    assertThat(problems("none: {}", "", "http://p", "*")).isEmpty();
    assertThat(problems("aws: {}", "", "http://p", "")).isEmpty();
  }

  @Test
  void warnsOfIpv6WhereThePlatformLacksIt() {
    String dual =
        """
        machineNetwork: [{cidr: "fd00::/64"}, {cidr: 10.0.0.0/16}],
          serviceNetwork: [172.30.0.0/16, "fd02::/112"],
          clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: "fd01::/48", hostPrefix: 64}]""";

    assertOnly(problems("aws: {}", dual, "http://p", ""), "refuses IPv6 on aws");
    assertOnly(problems("none: {}", dual, "http://p", ""), "list the IPv4 network first");
    assertOnly(problems("baremetal: {}", dual, "http://p", ""), null);
    assertOnly(
        problems("baremetal: {}", dual.replaceFirst(",\\s*clusterNetwork.*", ""), "http://p", ""),
        "clusterNetwork: a dual-stack cluster needs");
  }

  @Test
  void aValueOfTheWrongShapeIsNotAlsoCalledMissing() {
    assertOnly(
        problems("none: {}", "machineNetwork: 10.7.0.0/24", "http://p", ""), "expected a list");
    assertOnly(
        problems(
            "aws: {}", "clusterNetwork: [{cidr: 10.64.0.0/14, hostPrefix: /23}]", "http://p", ""),
        "expected a whole number");
  }

  @Test
  void olderSpellingsReplaceTheDefaults() {
    String text =
        HEAD
            + """
            platform: {none: {}}
            networking:
              clusterNetworks: [{cidr: 10.64.0.0/14, hostPrefix: 23}]
              machineCIDR: 10.129.0.0/24
              serviceCIDR: 172.31.0.0/16
            proxy: {httpsProxy: "http://10.129.0.9"}
            """;
    Problems problems = new Problems();

    assertThat(InstallConfig.read(text, SourceLocation.named("f"), problems).effectiveNoProxy())
        .filteredOn(entry -> entry.contains("/"))
        .containsExactly("10.129.0.0/24", "10.64.0.0/14", "172.31.0.0/16");
    assertThat(problems.all()).isEmpty();
  }

  private static void assertOnly(List<String> problems, String expected) {
    if (expected == null) {
      assertThat(problems).isEmpty();
    } else {
      assertThat(problems).singleElement().asString().contains(expected);
    }
  }

  private static List<String> problems(
      String platform, String networking, String proxy, String noProxy) {
    Problems problems = new Problems();
    InstallConfig.read(
        HEAD
            + "platform: {%s}\nnetworking: {%s}\nproxy: {httpsProxy: '%s', noProxy: '%s'}"
                .formatted(platform, networking, proxy, noProxy),
        SourceLocation.named("f"),
        problems);
    return problems.all().stream()
        .map(
            each ->
                (each.fatal() ? "error: " : "warning: ") + each.statement() + "; " + each.remedy())
        .toList();
  }
}
