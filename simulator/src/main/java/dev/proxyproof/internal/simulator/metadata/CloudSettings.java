package dev.proxyproof.internal.simulator.metadata;

import dev.proxyproof.internal.config.Content;
import dev.proxyproof.internal.config.Key;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record CloudSettings(
    @Key(value = "Whose metadata service answers.", otherwise = "aws") Provider provider,
    @Key("The region.") @Nullable String region,
    @Key("The instance's user data.") @Nullable Content userData) {
  public enum Provider {
    AWS,
    AZURE,
    GCP,
    OPENSTACK,
    NONE
  }

  /** The region of AWS services whose name gives none. */
  public String awsRegion() {
    return provider == Provider.AWS && region != null ? region : "us-east-1";
  }

  /** The provider's metadata hosts, as they belong in a no-proxy list. */
  public List<String> metadataHosts() {
    return provider == Provider.NONE ? List.of() : List.of("169.254.169.254");
  }

  /** Variables that the platform gives a workload, such as those for container credentials. */
  public Map<String, String> environment() {
    return Map.of();
  }
}
