package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.simulator.blob.DeclaredBucket;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.ObjectSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code s3}. */
public record S3Settings(@Key("Buckets by name.") Map<String, BucketSettings> buckets) {
  public S3Settings {
    for (String name : buckets.keySet()) {
      if (!S3Names.isBucket(name)) {
        throw BadInput.under(List.of("buckets", name), S3Names.badBucket(name));
      }
    }
  }

  /** A bucket that exists from the start. */
  public record BucketSettings(
      @Key("Its region. Default: that of the cloud, or us-east-1.") @Nullable String region,
      @Key(value = "Whether anyone may read and list it.", name = "public") boolean isPublic,
      @Key("Objects by key.") Map<String, ObjectSettings> objects)
      implements DeclaredBucket {

    public BucketSettings {
      region = region == null ? null : region.strip();
      if (region != null && !S3Names.isRegion(region)) {
        throw BadInput.under("region", "'" + region + "' is not a region, such as eu-west-1");
      }
      ObjectSettings.check("objects", objects, ObjectHeaders.S3);
    }
  }
}
