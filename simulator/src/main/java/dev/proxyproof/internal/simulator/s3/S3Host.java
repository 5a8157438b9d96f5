package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.simulator.blob.Bucket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a host name of S3 says.
 *
 * @param bucket null where the path gives it
 * @param region null for the global name
 */
record S3Host(@Nullable String bucket, @Nullable String region) {
  private static final Pattern NAME =
      Pattern.compile(
          "(?:(.+)\\.)?s3(?:(?:-fips)?(?:\\.dualstack)?\\.("
              + S3Names.REGION
              + ")|-([a-z]{2}-[a-z-]+-\\d+)|(-external-1))?\\.("
              + Stream.of(AwsPartition.values())
                  .map(partition -> Pattern.quote(partition.domain()))
                  .collect(Collectors.joining("|"))
              + ")");

  /** Null for a name that is not S3's, such as a region under another partition's domain. */
  static @Nullable S3Host parse(String host) {
    Matcher name = NAME.matcher(host);
    if (!name.matches()) {
      return null;
    }
    String region = name.group(2) != null ? name.group(2) : name.group(3);
    S3Host parsed =
        new S3Host(name.group(1), name.group(4) != null ? S3Names.FIRST_REGION : region);
    return parsed.partition().domain().equals(name.group(5)) ? parsed : null;
  }

  /** A bucket's own host name. */
  static String of(String bucket, String region) {
    String domain = "." + AwsPartition.of(region).domain();
    return bucket + (region.equals(S3Names.FIRST_REGION) ? ".s3" : ".s3." + region) + domain;
  }

  AwsPartition partition() {
    return AwsPartition.of(region == null ? S3Names.FIRST_REGION : region);
  }

  /** Whether this name's partition has the region. It knows nothing of the others' buckets. */
  boolean reaches(String other) {
    return partition() == AwsPartition.of(other);
  }

  /** The region that answers. DNS leads a bucket's global name to wherever the bucket is. */
  String answeringRegion(@Nullable Bucket found) {
    if (region != null) {
      return region;
    }
    return bucket != null && found != null ? found.region() : S3Names.FIRST_REGION;
  }
}
