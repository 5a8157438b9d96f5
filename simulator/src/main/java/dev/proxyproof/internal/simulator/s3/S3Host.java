package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.simulator.blob.Bucket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
              + ")|-([a-z]{2}-[a-z-]+-\\d+)|(-external-1))?\\.amazonaws\\.com(?:\\.cn)?");

  /** Null for a name that is not S3's. */
  static @Nullable S3Host parse(String host) {
    Matcher name = NAME.matcher(host);
    if (!name.matches()) {
      return null;
    }
    String region = name.group(2) != null ? name.group(2) : name.group(3);
    return new S3Host(name.group(1), name.group(4) != null ? S3Names.FIRST_REGION : region);
  }

  /** A bucket's own host name. */
  static String of(String bucket, String region) {
    String domain = region.startsWith("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com";
    return bucket + (region.equals(S3Names.FIRST_REGION) ? ".s3" : ".s3." + region) + domain;
  }

  /** The region that answers. DNS leads a bucket's global name to wherever the bucket is. */
  String answeringRegion(@Nullable Bucket found) {
    if (region != null) {
      return region;
    }
    return bucket != null && found != null ? found.region() : S3Names.FIRST_REGION;
  }
}
