package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A client's Signature Version 4, for requests that are written in their canonical encoding. */
public record RequestSigner(Credentials key, String region, Instant now) {
  private static final String HASH = "x-amz-content-sha256";

  public Request sign(Request request) throws IOException {
    byte[] body = request.body().readAllBytes();
    String service = request.host().startsWith("sts") ? "sts" : "s3";
    String time = now.toString().replaceAll("[-:]", "");
    String scope = time.substring(0, 8) + "/" + region + "/" + service + "/aws4_request";
    String hash = request.header(HASH, Digests.sha256Hex(body));
    Headers headers = request.headers().with("X-Amz-Date", time).with(HASH, hash);
    if (!key.sessionToken().isEmpty()) {
      headers = headers.with("X-Amz-Security-Token", key.sessionToken());
    }
    Map<String, String> lines = new TreeMap<>();
    for (Map.Entry<String, String> field : headers.fields()) {
      String name = field.getKey().toLowerCase(Locale.ROOT);
      lines.put(name, name + ":" + field.getValue() + "\n");
    }
    String names = String.join(";", lines.keySet());
    String canonical =
        String.join(
            "\n",
            request.method(),
            request.path(),
            query(request),
            String.join("", lines.values()),
            names,
            hash);
    byte[] secret = ("AWS4" + key.secretAccessKey()).getBytes(UTF_8);
    for (String part : scope.split("/", -1)) {
      secret = Digests.hmacSha256(secret, part);
    }
    String toSign =
        String.join(
            "\n", "AWS4-HMAC-SHA256", time, scope, Digests.sha256Hex(canonical.getBytes(UTF_8)));
    String authorization =
        "AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s"
            .formatted(
                key.accessKeyId(), scope, names, Digests.hex(Digests.hmacSha256(secret, toSign)));
    return with(
        request, headers.with("Authorization", authorization), new ByteArrayInputStream(body));
  }

  public static Request with(Request request, Headers headers, InputStream body) {
    return new Request(
        request.route(),
        request.method(),
        request.scheme(),
        request.target(),
        request.path(),
        request.query(),
        headers,
        body);
  }

  private static String query(Request request) {
    return request.parameters().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(pair -> pair.getKey() + "=" + Urls.encode(pair.getValue()))
        .collect(Collectors.joining("&"));
  }
}
