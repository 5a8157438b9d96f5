package dev.proxyproof.internal.simulator.cloud.aws;

import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.simulator.cloud.common.Instance;

/** How AWS spells things. */
final class AwsNames {
  private AwsNames() {}

  static String partition(Instance instance) {
    return AwsPartition.of(instance.region()).id();
  }

  static String domain(Instance instance) {
    return AwsPartition.of(instance.region()).domain();
  }

  static String arn(Instance instance, String service, String resource) {
    String region = service.equals("iam") ? "" : instance.region();
    return String.join(
        ":", "arn", partition(instance), service, region, instance.account(), resource);
  }

  /** {@code apse2-az3} for {@code ap-southeast-2c}. Real accounts shuffle the last digit. */
  static String zoneId(Instance instance) {
    String region =
        instance
            .region()
            .replaceAll("(n)orth|(s)outh|(e)ast|(w)est|(c)entral|(g)ov|-", "$1$2$3$4$5$6");
    char letter = instance.zone().charAt(instance.zone().length() - 1);
    return region + "-az" + Math.max(1, letter - 'a' + 1);
  }
}
