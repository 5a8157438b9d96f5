package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.simulator.cloud.common.AzureSettings;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.cloud.common.Instance;
import dev.proxyproof.journal.Route;
import java.time.Instant;
import java.util.List;

/** What a guest finds of its cloud before it asks the metadata service, which then agrees. */
record CloudIdentity(Instance instance) {
  private static final String UUID_FORM = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  static CloudIdentity of(CloudSettings cloud) {
    return new CloudIdentity(new Instance(cloud, false, Instant.now(), List.of()));
  }

  String address() {
    return instance.machine().privateIp();
  }

  CloudSettings.Provider provider() {
    return instance.cloud().provider();
  }

  /** The address of the cloud's own resolver. */
  String dns() {
    return switch (provider()) {
      case AWS -> {
        // The VPC's third address. AWS gives that to no machine, but a scenario may.
        String third =
            instance
                .network(Math.min(16, instance.machine().prefixLength()))
                .replaceFirst("0$", "2");
        yield third.equals(address()) ? "169.254.169.253" : third;
      }
      case AZURE -> AzureSettings.WIRE_SERVER;
      case GCP -> "169.254.169.254";
      case OPENSTACK, NONE -> instance.gateway();
    };
  }

  /** The value of {@code ignition.platform.id}. */
  String ignitionPlatform() {
    return provider() == CloudSettings.Provider.NONE ? "metal" : EnumNames.of(provider());
  }

  /** QEMU's {@code -smbios} options, by which cloud-init and the SDKs tell the clouds apart. */
  List<String> smbios() {
    String uuid =
        instance.id().matches(UUID_FORM) ? instance.id() : instance.uuid(instance.id()).toString();
    String ec2 = "ec2" + uuid.substring(3);
    return switch (provider()) {
      case AWS ->
          List.of(
              "type=1,manufacturer=Amazon EC2,product=%s,uuid=%s,serial=%s"
                  .formatted(QemuCommand.escaped(instance.type()), ec2, ec2),
              "type=2,manufacturer=Amazon EC2,asset=" + QemuCommand.escaped(instance.id()));
      case AZURE ->
          List.of(
              "type=1,manufacturer=Microsoft Corporation,product=Virtual Machine,uuid=" + uuid,
              "type=3,asset=7783-7084-3265-9085-8269-3286-77");
      case GCP -> List.of("type=1,manufacturer=Google,product=Google Compute Engine,uuid=" + uuid);
      case OPENSTACK ->
          List.of("type=1,manufacturer=OpenStack Foundation,product=OpenStack Nova,uuid=" + uuid);
      case NONE -> List.of();
    };
  }

  /** Whether the answer to this request held the user data. */
  boolean gaveUserData(Attempt attempt) {
    String paths =
        switch (provider()) {
          case AWS, OPENSTACK, NONE -> ".*/user[-_]data/?";
          case AZURE -> "(?i)/metadata/instance(/compute(/userData)?)?/?";
          // A folder's answer is a list of names, unless it is recursive and so JSON.
          case GCP ->
              String.valueOf(attempt.detail(Detail.CONTENT_TYPE)).contains("json")
                  ? "/computeMetadata/v1(/instance(/attributes(/user-data)?)?)?/?"
                  : "/computeMetadata/v1/instance/attributes/user-data/?";
        };
    return attempt.route() == Route.DIRECT
        && attempt.status() == 200
        && Hosts.isMetadata(String.valueOf(attempt.host()))
        && String.valueOf(attempt.path()).matches(paths);
  }
}
