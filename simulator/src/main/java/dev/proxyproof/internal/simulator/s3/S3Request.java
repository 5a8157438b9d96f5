package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.ObjectKeys;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.iam.SigV2;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.simulator.iam.SignatureChain;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request in S3's terms: its bucket, its key and who sent it. */
final class S3Request {
  private final Request http;
  private final S3Host host;
  private final String bucket;
  private final String key;
  private final Map<String, String> parameters = new HashMap<>();
  private final Map<String, String> headers = new LinkedHashMap<>();
  private boolean anonymous = true;
  private @Nullable SignatureChain signer;

  S3Request(Request http) {
    this.http = http;
    host = host(http);
    String path = SigV4.decodePath(http.path()).replaceFirst("^/", "");
    String[] parts = path.split("/", 2);
    bucket = host.bucket() != null ? host.bucket() : parts[0];
    key = host.bucket() != null ? path : parts.length > 1 ? parts[1] : "";
    if (!key.isEmpty()) {
      checkKey(key);
    }
    for (Map.Entry<String, String> field : http.headers().fields()) {
      headers.merge(
          field.getKey().toLowerCase(Locale.ROOT), field.getValue(), (a, b) -> a + "," + b);
    }
    for (Map.Entry<String, String> pair : http.parameters()) {
      parameters.putIfAbsent(pair.getKey(), pair.getValue());
      String name = pair.getKey().toLowerCase(Locale.ROOT);
      // A presigned URL carries such headers in its query.
      if (name.matches("x-amz-[\\w.-]+")) {
        headers.putIfAbsent(name, ObjectHeaders.value(name, pair.getValue()));
      }
    }
  }

  /** Like S3, this goes by the Host header, which need not be the name that was dialled. */
  private static S3Host host(Request http) {
    Endpoint named = Endpoint.parse(http.header("Host", ""), 443);
    S3Host host = named == null ? null : S3Host.parse(named.host());
    return host != null ? host : Objects.requireNonNull(S3Host.parse(http.host()));
  }

  /** Checks the signature, if there is one. */
  void authenticate(Iam iam, String region) {
    if (SigV2.isUsedBy(http)) {
      String resource = host.bucket() == null ? http.path() : "/" + bucket + http.path();
      // For the bucket itself, boto3 signs /bucket/ and sends /bucket. Others sign what they send.
      boolean bare = key.isEmpty() && !resource.endsWith("/");
      SigV2.verify(iam, http, bare ? List.of(resource, resource + "/") : List.of(resource), region);
      anonymous = false;
      return;
    }
    SigV4 signature = SigV4.of(http);
    if (signature != null) {
      String hash = http.header(SigV4.PAYLOAD_HASH);
      if (hash == null && !signature.isPresigned()) {
        throw new ServiceError(
            400, "InvalidRequest", "A signed request needs the header x-amz-content-sha256.");
      }
      hash = Objects.requireNonNullElse(hash, SigV4.UNSIGNED_PAYLOAD);
      signer = signature.verify(iam, "s3", region, hash).signer();
      anonymous = false;
    }
  }

  Request http() {
    return http;
  }

  S3Host host() {
    return host;
  }

  /** Empty for a request to the service itself. */
  String bucket() {
    return bucket;
  }

  /** Empty for a request to a bucket. */
  String key() {
    return key;
  }

  boolean isAnonymous() {
    return anonymous;
  }

  @Nullable SignatureChain signer() {
    return signer;
  }

  /** By lower-case name. */
  Map<String, String> headers() {
    return headers;
  }

  @Nullable String header(String name) {
    return headers.get(name.toLowerCase(Locale.ROOT));
  }

  Set<String> parameterNames() {
    return parameters.keySet();
  }

  @Nullable String parameter(String name) {
    return parameters.get(name);
  }

  String parameter(String name, String otherwise) {
    return parameters.getOrDefault(name, otherwise);
  }

  /** A number that is not negative. */
  int number(String name, int otherwise) {
    String text = parameter(name, Integer.toString(otherwise));
    if (!text.matches("\\d{1,10}") || Long.parseLong(text) > Integer.MAX_VALUE) {
      throw invalid(name, "must be a whole number from 0 to 2147483647");
    }
    return Integer.parseInt(text);
  }

  /** How many entries a page has. */
  int pageSize(String name) {
    return Math.min(number(name, 1000), 1000);
  }

  int partNumber() {
    int number = number("partNumber", 0);
    if (number < 1 || number > 10_000) {
      throw invalid("partNumber", "must be from 1 to 10000");
    }
    return number;
  }

  static void checkKey(String key) {
    if (!ObjectKeys.isKey(key)) {
      throw new ServiceError(400, "KeyTooLongError", "A key is at most 1024 bytes.");
    }
  }

  /** No bucket is versioned, so each object's only version is {@code null}. */
  static void checkVersion(@Nullable String id) {
    if (id != null && !id.equals("null")) {
      throw invalid("versionId", "must be null, as the bucket is not versioned");
    }
  }

  static ServiceError invalid(String argument, String why) {
    return new ServiceError(400, "InvalidArgument", argument + " " + why + ".")
        .with("ArgumentName", argument);
  }

  static ServiceError denied() {
    return new ServiceError(403, "AccessDenied", "Access Denied");
  }
}
