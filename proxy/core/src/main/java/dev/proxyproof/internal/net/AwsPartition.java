package dev.proxyproof.internal.net;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** AWS's partitions. Each is a cloud of its own, with its own domains, accounts and buckets. */
public enum AwsPartition {
  CHINA("cn-", "aws-cn", "amazonaws.com.cn", "api.amazonwebservices.com.cn"),
  EUROPEAN_SOVEREIGN("eusc-", "aws-eusc", "amazonaws.eu", "api.amazonwebservices.eu"),
  GOV_CLOUD("us-gov-", "aws-us-gov", "amazonaws.com", "api.aws"),
  ISO("us-iso-", "aws-iso", "c2s.ic.gov", "api.aws.ic.gov"),
  ISO_B("us-isob-", "aws-iso-b", "sc2s.sgov.gov", "api.aws.scloud"),
  ISO_E("eu-isoe-", "aws-iso-e", "cloud.adc-e.uk", "api.cloud-aws.adc-e.uk"),
  ISO_F("us-isof-", "aws-iso-f", "csp.hci.ic.gov", "api.aws.hci.ic.gov"),
  /** Last, as it takes every other region. */
  STANDARD("", "aws", "amazonaws.com", "api.aws");

  private final String regionPrefix;
  private final String id;
  private final String domain;
  private final String dualStackDomain;

  AwsPartition(String regionPrefix, String id, String domain, String dualStackDomain) {
    this.regionPrefix = regionPrefix;
    this.id = id;
    this.domain = domain;
    this.dualStackDomain = dualStackDomain;
  }

  public static AwsPartition of(String region) {
    return Stream.of(values())
        .filter(each -> region.startsWith(each.regionPrefix))
        .findFirst()
        .orElseThrow();
  }

  /** The domain of any partition that a host is under, or null. */
  public static @Nullable String domainOf(String host) {
    return Stream.of(values())
        .flatMap(each -> Stream.of(each.domain, each.dualStackDomain))
        .filter(domain -> host.endsWith("." + domain))
        .findFirst()
        .orElse(null);
  }

  /** As it stands in an ARN. */
  public String id() {
    return id;
  }

  public String domain() {
    return domain;
  }

  public String dualStackDomain() {
    return dualStackDomain;
  }
}
