package dev.proxyproof.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Signature Version 4, without which no mutated request would get past the signature check of S3 or
 * STS.
 */
final class Signing {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final String TIME = "20300101T000000Z";
  private static final String HASH = "x-amz-content-sha256";

  private Signing() {}

  static Request sign(Request request, String service, byte[] body) {
    String hash = Objects.requireNonNullElse(request.header(HASH), Digests.sha256Hex(body));
    Headers headers = request.headers().with("x-amz-date", TIME).with(HASH, hash);
    if (request.parameter("delete") != null) {
      byte[] md5 = Digests.named("MD5").digest(body);
      headers = headers.with("Content-MD5", Base64.getEncoder().encodeToString(md5));
    }
    Map<String, String> lines = new TreeMap<>();
    for (Map.Entry<String, String> field : headers.fields()) {
      String name = field.getKey().toLowerCase(Locale.ROOT);
      lines.put(name, name + ":" + field.getValue().replaceAll(" +", " ") + "\n");
    }
    String names = String.join(";", lines.keySet());
    String query =
        request.parameters().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(pair -> Urls.encode(pair.getKey()) + "=" + Urls.encode(pair.getValue()))
            .collect(Collectors.joining("&"));
    String path = Urls.encodePath(Urls.decode(request.path()));
    String canonical =
        String.join(
            "\n", request.method(), path, query, String.join("", lines.values()), names, hash);
    String scope = "20300101/us-east-1/" + service + "/aws4_request";
    String digest = Digests.sha256Hex(canonical.getBytes(ISO_8859_1));
    byte[] signature = "AWS4secret".getBytes(ISO_8859_1);
    for (String part : scope.split("/")) {
      signature = Digests.hmacSha256(signature, part);
    }
    signature =
        Digests.hmacSha256(signature, String.join("\n", "AWS4-HMAC-SHA256", TIME, scope, digest));
    String authorization =
        "AWS4-HMAC-SHA256 Credential=KEY/%s, SignedHeaders=%s, Signature=%s"
            .formatted(scope, names, Digests.hex(signature));
    return new Request(
        request.route(),
        request.method(),
        request.scheme(),
        request.target(),
        request.path(),
        request.query(),
        headers.with("Authorization", authorization),
        request.body());
  }
}
