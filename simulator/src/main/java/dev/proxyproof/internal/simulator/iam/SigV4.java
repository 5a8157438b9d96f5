package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's Signature Version 4 fields, from its header or its query, and their check. */
public final class SigV4 {
  public static final String PAYLOAD_HASH = "x-amz-content-sha256";
  public static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";
  public static final Duration LONGEST_PRESIGN = Duration.ofDays(7);

  static final String ALGORITHM = "AWS4-HMAC-SHA256";

  private static final Pattern CREDENTIAL =
      Pattern.compile("([^/]+)/((\\d{8})/([\\w-]{0,64})/([\\w-]{1,64})/aws4_request)");

  private final Request request;
  private final boolean presigned;
  private final Map<String, String> fields = new HashMap<>();
  private final Matcher credential;

  /** A request whose signature is right. */
  public record Verified(Principal principal, SignatureChain signer) {}

  private SigV4(Request request, @Nullable String authorization) {
    this.request = request;
    presigned = authorization == null;
    if (authorization == null) {
      request.parameters().forEach(pair -> fields.putIfAbsent(pair.getKey(), pair.getValue()));
    } else {
      String[] words = authorization.strip().split("[,\\s]+");
      fields.put("X-Amz-Algorithm", words.length == 0 ? "" : words[0]);
      for (String word : words) {
        String[] pair = word.split("=", 2);
        fields.putIfAbsent("X-Amz-" + pair[0], pair.length > 1 ? pair[1] : "");
      }
    }
    checkAlgorithm(field("Algorithm"));
    credential = CREDENTIAL.matcher(field("Credential"));
    if (!credential.matches()) {
      throw malformed("the credential must read KEY/YYYYMMDD/REGION/SERVICE/aws4_request");
    }
  }

  /** The request's signature, not yet verified, or null when it is unsigned. */
  public static @Nullable SigV4 of(Request request) {
    String authorization = request.header("Authorization");
    boolean inQuery =
        request.parameter("X-Amz-Algorithm") != null
            || request.parameter("X-Amz-Credential") != null
            || request.parameter("X-Amz-Signature") != null;
    if (authorization != null && inQuery) {
      throw new ServiceError(
          400, "InvalidArgument", "Sign in the header or in the query, not both.");
    }
    return authorization == null && !inQuery ? null : new SigV4(request, authorization);
  }

  public boolean isPresigned() {
    return presigned;
  }

  public String region() {
    return credential.group(4);
  }

  /** Checks the scope, the time, the key and the signature, or throws S3's {@link ServiceError}. */
  public Verified verify(Iam iam, String service, String region, String payloadHash) {
    Instant time = time();
    checkScope(service, region, time);
    if (presigned && service.equals("s3")) {
      checkLife(time, iam.now());
    } else {
      Freshness.checkSkew(time, iam.now());
    }
    List<String> signed = List.of(field("SignedHeaders").split(";"));
    checkCovered(signed, service.equals("s3"));
    Iam.KnownKey known = iam.lookUp(credential.group(1), stated("X-Amz-Security-Token"));
    SignatureChain signer =
        new SignatureChain(known.secret(), timestamp(time), credential.group(2));
    String canonical =
        canonical(request, request.headers(), request.parameters(), signed, payloadHash);
    signer.check(signer.stringToSign(canonical), field("Signature"), canonical);
    return new Verified(known.principal(), signer);
  }

  /** A request's headers, with those that sign it for S3. The body is unsigned by default. */
  public static Headers sign(Request request, Credentials key, String region, Instant now) {
    String timestamp = timestamp(now);
    String hash = request.header(PAYLOAD_HASH, UNSIGNED_PAYLOAD);
    Headers headers =
        request
            .headers()
            .with("X-Amz-Date", timestamp)
            .with(PAYLOAD_HASH, hash)
            .with("X-Amz-Security-Token", key.sessionToken());
    List<String> signed =
        headers.fields().stream()
            .map(field -> field.getKey().toLowerCase(Locale.ROOT))
            .filter(name -> name.equals("host") || name.startsWith("x-amz-"))
            .distinct()
            .sorted()
            .toList();
    String scope = scope(timestamp, region);
    SignatureChain signer = new SignatureChain(key.secretAccessKey(), timestamp, scope);
    String canonical = canonical(request, headers, request.parameters(), signed, hash);
    return headers.with(
        "Authorization",
        "%s Credential=%s/%s, SignedHeaders=%s, Signature=%s"
            .formatted(
                ALGORITHM,
                key.accessKeyId(),
                scope,
                String.join(";", signed),
                signer.sign(signer.stringToSign(canonical))));
  }

  private static String timestamp(Instant time) {
    return Times.iso(time).replace("-", "").replace(":", "");
  }

  private static String scope(String timestamp, String region) {
    return timestamp.substring(0, 8) + "/" + region + "/s3/aws4_request";
  }

  static String presign(
      Request request, String keyId, String secret, String region, Instant now, Duration life) {
    String timestamp = timestamp(now);
    String scope = scope(timestamp, region);
    List<Map.Entry<String, String>> query =
        List.of(
            Map.entry("X-Amz-Algorithm", ALGORITHM),
            Map.entry("X-Amz-Credential", keyId + "/" + scope),
            Map.entry("X-Amz-Date", timestamp),
            Map.entry("X-Amz-Expires", Long.toString(life.toSeconds())),
            Map.entry("X-Amz-SignedHeaders", "host"));
    SignatureChain signer = new SignatureChain(secret, timestamp, scope);
    String canonical =
        canonical(request, request.headers(), query, List.of("host"), UNSIGNED_PAYLOAD);
    String signature = signer.sign(signer.stringToSign(canonical));
    return canonicalQuery(query) + "&X-Amz-Signature=" + signature;
  }

  /** A path as S3 reads it: strict UTF-8, with a plus sign for a space and no dot removed. */
  public static String decodePath(String path) {
    try {
      byte[] bytes = URLDecoder.decode(path, ISO_8859_1).getBytes(ISO_8859_1);
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new ServiceError(400, "InvalidURI", "The path is not percent-encoded UTF-8.");
    }
  }

  private static String canonical(
      Request request,
      Headers sent,
      List<Map.Entry<String, String>> query,
      List<String> signed,
      String hash) {
    StringBuilder headers = new StringBuilder();
    for (String name : signed) {
      StringJoiner values = new StringJoiner(",", name + ":", "\n");
      sent.all(name).forEach(v -> values.add(v.trim().replaceAll("[ \t]+", " ")));
      headers.append(values);
    }
    String path = Urls.encodePath(decodePath(request.path()));
    return String.join(
        "\n",
        request.method(),
        path,
        canonicalQuery(query),
        headers,
        String.join(";", signed),
        hash);
  }

  private static String canonicalQuery(List<Map.Entry<String, String>> query) {
    List<String> pairs = new ArrayList<>();
    for (Map.Entry<String, String> pair : query) {
      if (!pair.getKey().equals("X-Amz-Signature")) {
        // A space sorts before anything that is encoded, so the order is by name and then by value.
        pairs.add(Urls.encode(pair.getKey()) + " " + Urls.encode(pair.getValue()));
      }
    }
    Collections.sort(pairs);
    return String.join("&", pairs).replace(' ', '=');
  }

  private void checkAlgorithm(String algorithm) {
    if (algorithm.equals("AWS4-ECDSA-P256-SHA256")) {
      throw ServiceError.notImplemented("Signature Version 4A");
    }
    if (!algorithm.equals(ALGORITHM)) {
      throw presigned
          ? malformed("X-Amz-Algorithm must be " + ALGORITHM)
          : new ServiceError(400, "InvalidArgument", "Unsupported Authorization Type");
    }
  }

  private void checkScope(String service, String region, Instant time) {
    if (!region().equals(region)) {
      throw malformed("the region '" + region() + "' is wrong; expecting '" + region + "'")
          .with("Region", region);
    }
    if (!credential.group(5).equals(service)) {
      throw malformed("the credential must be scoped to the service '" + service + "'");
    }
    if (!timestamp(time).startsWith(credential.group(3))) {
      throw malformed("the credential's date is not that of X-Amz-Date");
    }
  }

  private void checkLife(Instant time, Instant now) {
    String seconds = field("Expires");
    if (!seconds.matches("\\d{1,9}") || Long.parseLong(seconds) > LONGEST_PRESIGN.toSeconds()) {
      throw malformed("X-Amz-Expires must be a number of seconds, at most 604800");
    }
    if (time.isAfter(now.plus(Freshness.SKEW))) {
      throw new ServiceError(403, "AccessDenied", "Request is not valid yet");
    }
    Freshness.checkExpiry(time.plusSeconds(Long.parseLong(seconds)), now);
  }

  private void checkCovered(List<String> signed, boolean amzToo) {
    for (Map.Entry<String, String> header : request.headers().fields()) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      boolean amz = name.startsWith("x-amz-") && !name.equals(PAYLOAD_HASH);
      if ((name.equals("host") || (amz && amzToo)) && !signed.contains(name)) {
        throw new ServiceError(403, "AccessDenied", "The request has a header that must be signed.")
            .with("HeadersNotSigned", name);
      }
    }
  }

  private Instant time() {
    String timestamp = stated("X-Amz-Date");
    if (timestamp == null && !presigned) {
      return Freshness.date(request.header("Date"));
    }
    try {
      if (timestamp != null && timestamp.matches("\\d{8}T\\d{6}Z")) {
        int date = Integer.parseInt(timestamp.substring(0, 8));
        int time = Integer.parseInt(timestamp.substring(9, 15));
        return LocalDate.of(date / 10_000, date / 100 % 100, date % 100)
            .atTime(time / 10_000, time / 100 % 100, time % 100)
            .toInstant(ZoneOffset.UTC);
      }
    } catch (DateTimeException e) {
      throw malformed("X-Amz-Date is no time of the calendar");
    }
    throw malformed("X-Amz-Date must read YYYYMMDDTHHMMSSZ");
  }

  /** From the query of a presigned request, and otherwise from the header. */
  private @Nullable String stated(String name) {
    return presigned && fields.containsKey(name) ? fields.get(name) : request.header(name);
  }

  private String field(String name) {
    String value = fields.get("X-Amz-" + name);
    if (value == null) {
      throw malformed((presigned ? "X-Amz-" : "") + name + " is missing");
    }
    return value;
  }

  private ServiceError malformed(String why) {
    return presigned
        ? new ServiceError(400, "AuthorizationQueryParametersError", "The query is wrong; " + why)
        : new ServiceError(
            400, "AuthorizationHeaderMalformed", "The authorization header is malformed; " + why);
  }
}
