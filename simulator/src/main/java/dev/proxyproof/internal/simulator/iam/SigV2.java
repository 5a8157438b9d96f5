package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** S3's older signature, with which boto3 still presigns in the regions that accept it. */
public final class SigV2 {
  private static final Set<String> REGIONS =
      Set.of(
          "us-east-1",
          "us-west-1",
          "us-west-2",
          "eu-west-1",
          "sa-east-1",
          "ap-northeast-1",
          "ap-southeast-1",
          "ap-southeast-2");

  /** The parameters that the signature covers. */
  private static final Pattern COVERED =
      Pattern.compile(
          "accelerate|acl|analytics|cors|delete|inventory|lifecycle|location|logging|metrics"
              + "|notification|object-lock|partNumber|policy|replication|requestPayment|restore"
              + "|select|select-type|tagging|torrent|uploadId|uploads|versionId|versioning"
              + "|versions|website|response-.*");

  private SigV2() {}

  public static boolean isUsedBy(Request request) {
    String authorization = request.header("Authorization");
    return authorization == null
        ? request.parameter("AWSAccessKeyId") != null
        : authorization.startsWith("AWS ");
  }

  /**
   * Checks the signature, or throws {@link ServiceError}.
   *
   * @param resources the paths that it may have signed, each with the bucket's name in front
   */
  public static Principal verify(Iam iam, Request request, List<String> resources, String region) {
    if (!REGIONS.contains(region)) {
      throw new ServiceError(
          400, "InvalidRequest", "This region takes no version 2 signature. Use AWS4-HMAC-SHA256.");
    }
    String authorization = request.header("Authorization");
    String[] keyAndSignature =
        authorization == null
            ? new String[] {parameter(request, "AWSAccessKeyId"), parameter(request, "Signature")}
            : authorization.substring("AWS ".length()).split(":", 2);
    if (keyAndSignature.length != 2) {
      throw new ServiceError(400, "InvalidArgument", "The header must read AWS KEY:SIGNATURE.");
    }
    String time = authorization == null ? expires(request, iam.now()) : date(request, iam.now());
    Map<String, String> amz = amzFields(request);
    Iam.KnownKey known = iam.lookUp(keyAndSignature[0], amz.get("x-amz-security-token"));
    List<String> texts =
        resources.stream().map(resource -> stringToSign(request, time, amz, resource)).toList();
    for (String text : texts) {
      byte[] mac = Digests.hmac("HmacSHA1", known.secret().getBytes(UTF_8), text.getBytes(UTF_8));
      if (Digests.same(Digests.base64(mac), keyAndSignature[1])) {
        return known.principal();
      }
    }
    throw SignatureChain.mismatch(texts.get(0));
  }

  private static String stringToSign(
      Request request, String time, Map<String, String> amz, String resource) {
    StringJoiner lines = new StringJoiner("\n").add(request.method());
    lines.add(request.header("Content-MD5", ""));
    lines.add(request.header("Content-Type", "")).add(time);
    amz.forEach((name, value) -> lines.add(name + ":" + value));
    String query =
        request.parameters().stream()
            .filter(pair -> COVERED.matcher(pair.getKey()).matches())
            .sorted(Map.Entry.comparingByKey())
            .map(pair -> pair.getKey() + (pair.getValue().isEmpty() ? "" : "=" + pair.getValue()))
            .collect(Collectors.joining("&"));
    return lines.add(query.isEmpty() ? resource : resource + "?" + query).toString();
  }

  /** A presigned URL carries its {@code x-amz-} headers in the query. */
  private static Map<String, String> amzFields(Request request) {
    Map<String, String> fields = new TreeMap<>();
    for (Map.Entry<String, String> header : request.headers().fields()) {
      String value = new String(header.getValue().getBytes(ISO_8859_1), UTF_8).trim();
      fields.merge(header.getKey().toLowerCase(Locale.ROOT), value, (a, b) -> a + "," + b);
    }
    for (Map.Entry<String, String> pair : request.parameters()) {
      fields.putIfAbsent(pair.getKey().toLowerCase(Locale.ROOT), pair.getValue());
    }
    fields.keySet().removeIf(name -> !name.startsWith("x-amz-"));
    return fields;
  }

  private static String expires(Request request, Instant now) {
    String seconds = parameter(request, "Expires");
    if (!seconds.matches("\\d{1,12}")) {
      throw new ServiceError(403, "AccessDenied", "Expires must be seconds since the epoch.");
    }
    Freshness.checkExpiry(Instant.ofEpochSecond(Long.parseLong(seconds)), now);
    return seconds;
  }

  private static String date(Request request, Instant now) {
    String amzDate = request.header("X-Amz-Date");
    String date = request.header("Date", "");
    Freshness.checkSkew(Freshness.date(amzDate == null ? date : amzDate), now);
    return amzDate == null ? date : "";
  }

  private static String parameter(Request request, String name) {
    String value = request.parameter(name);
    if (value == null) {
      throw new ServiceError(403, "AccessDenied", "The presigned URL lacks its " + name + ".");
    }
    return value;
  }
}
