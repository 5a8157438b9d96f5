package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.net.Urls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The object behind an {@code s3://} or {@code arn:} URL, and the hosts that Ignition asks for it.
 *
 * @param bucket for an access point, its name and account as they stand in its host name
 * @param partition null for an s3:// URL, which starts from the machine's own region
 * @param accessPointRegion null for a bucket, whose region must be looked up
 */
public record S3Address(
    String bucket,
    String key,
    @Nullable String versionId,
    @Nullable String partition,
    @Nullable String accessPointRegion) {
  private static final Pattern ARN =
      Pattern.compile(
          "([\\w-]+):s3:(?:([\\w-]+):(\\d+):accesspoint/([^/]+)/object|[^:]*:[^:]*:([^/]+))/(.+)");

  public static S3Address of(GoUrl url) throws IOException {
    String versionId = null;
    for (Map.Entry<String, String> parameter : Request.form(url.query())) {
      versionId = parameter.getKey().equals("versionId") ? parameter.getValue() : versionId;
    }
    if ("".equals(versionId)) {
      throw new IOException("invalid S3 object VersionId");
    }
    if (url.scheme().equals("s3")) {
      return new S3Address(
          url.authority(), Urls.decode(url.path()).replaceFirst("^/+", ""), versionId, null, null);
    }
    Matcher arn = ARN.matcher(url.path());
    if (!arn.matches()) {
      throw new IOException("invalid S3 ARN format");
    }
    String bucket = arn.group(5) != null ? arn.group(5) : arn.group(4) + "-" + arn.group(3);
    return new S3Address(bucket, arn.group(6), versionId, arn.group(1), arn.group(2));
  }

  /** Where the bucket's region is asked for, by a machine in the given one. */
  public GoUrl regionLookUp(IgnitionRelease release, String ownRegion) {
    String region =
        switch (Objects.requireNonNullElse(partition, "")) {
          case "" -> ownRegion;
          case "aws-cn" -> "cn-north-1";
          case "aws-us-gov" -> "us-gov-west-1";
          default -> "us-east-1";
        };
    if (release.sharesClientWithS3()) {
      return url("s3." + domain(release, region), "", "");
    }
    return GoUrl.https(
        region.equals("us-east-1") ? "s3.amazonaws.com" : "s3." + domain(release, region),
        "/" + bucket,
        "");
  }

  /** Where the object is read, once its region is known. */
  public GoUrl object(IgnitionRelease release, String region) {
    List<String> query = new ArrayList<>();
    if (versionId != null) {
      query.add("versionId=" + Urls.encode(versionId));
    }
    if (release.sharesClientWithS3()) {
      query.add("x-id=GetObject");
    }
    String service = accessPointRegion == null ? "s3." : "s3-accesspoint.";
    String host = service + (release.minor() >= 14 ? "dualstack." : "") + domain(release, region);
    return url(
        host.equals("s3.us-east-1.amazonaws.com") ? "s3.amazonaws.com" : host,
        Urls.encodePath(key),
        String.join("&", query));
  }

  /** A bucket with a dot in its name goes into the path, as no wildcard certificate covers it. */
  private GoUrl url(String host, String path, String query) {
    return bucket.matches("[a-z\\d-]+")
        ? GoUrl.https(bucket + "." + host, "/" + path, query)
        : GoUrl.https(host, "/" + bucket + (path.isEmpty() ? "" : "/" + path), query);
  }

  /**
   * The older SDK predates the European Sovereign Cloud, and looks for it under the usual domain.
   */
  private static String domain(IgnitionRelease release, String region) {
    AwsPartition partition = AwsPartition.of(region);
    boolean known = partition != AwsPartition.EUROPEAN_SOVEREIGN || release.sharesClientWithS3();
    return region + "." + (known ? partition : AwsPartition.STANDARD).domain();
  }
}
