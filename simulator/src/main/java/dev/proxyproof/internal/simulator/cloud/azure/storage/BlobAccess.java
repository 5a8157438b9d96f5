package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Decides whether a request may go ahead: by a token, Shared Key, a SAS, or public access. */
record BlobAccess(CloudContext cloud, AccountKeys keys, BucketStore store, BlobRequest request) {
  static final String AUDIENCE = "https://storage.azure.com";

  private static final Duration SKEW = Duration.ofMinutes(15);
  private static final List<String> SIGNED_HEADERS =
      List.of(
          "Content-Encoding",
          "Content-Language",
          "Content-Length",
          "Content-MD5",
          "Content-Type",
          "Date",
          "If-Modified-Since",
          "If-Match",
          "If-None-Match",
          "If-Unmodified-Since",
          "Range");

  /** Azure passes over dashes, and puts an underscore before the digits. */
  private static final Comparator<String> HEADER_ORDER =
      Comparator.comparing((String name) -> name.replace("-", "").replace('_', '!'))
          .thenComparing(Comparator.naturalOrder());

  /** Throws the refusal, or tells whether the caller may also replace a blob that exists. */
  boolean check(BlobOperation operation) throws IOException {
    String authorization = request.http().header("Authorization", "");
    if (authorization.startsWith("Bearer ")) {
      checkToken();
    } else if (operation == BlobOperation.GET_USER_DELEGATION_KEY) {
      throw AccountKeys.failed("Only a bearer token gets a user delegation key.");
    } else if (!request.parameter("sig").isEmpty()) {
      SharedAccessSignature.of(request).check(keys, operation, cloud.now());
      return request.parameter("sp").contains("w");
    } else if (authorization.isEmpty()) {
      checkPublic(operation);
    } else {
      checkSharedKey(authorization);
    }
    return true;
  }

  /** The claims of the request's token; none unless the lab signed it. */
  static Node claims(CloudContext cloud, BlobRequest request) {
    String authorization = request.http().header("Authorization", "");
    return cloud.signer().claims(authorization.replaceFirst("^Bearer +", ""));
  }

  private void checkToken() {
    if (!request.hasVersionFrom("2017-11-09")) {
      throw AccountKeys.failed("A bearer token needs an x-ms-version of 2017-11-09 or later.");
    }
    Node claims = claims(cloud, request);
    if (!(claims.at("exp").plain() instanceof Number expiry)) {
      throw invalidToken("The lab's managed identity did not issue this token.");
    }
    if (expiry.longValue() <= cloud.now().getEpochSecond()) {
      throw invalidToken("The token has expired.");
    }
    String audience = claims.text("aud").replaceFirst("/$", "");
    if (!audience.equals(AUDIENCE) && !audience.equals("https://" + request.http().host())) {
      throw invalidToken("The token is for another resource. Ask for " + AUDIENCE + "/.");
    }
    if (!claims.text("tid").equals(cloud.settings().azure().tenantId())) {
      throw invalidToken("The token is from another tenant.");
    }
  }

  private void checkPublic(BlobOperation operation) throws IOException {
    Bucket container = store.find(request.bucket());
    String level = container == null ? null : BlobContainers.publicAccess(container);
    boolean allowed =
        switch (operation) {
          case GET_BLOB, GET_BLOB_PROPERTIES -> level != null;
          case LIST_BLOBS, GET_CONTAINER_PROPERTIES -> "container".equals(level);
          default -> false;
        };
    if (!allowed) {
      String why = "The request has no token, key or SAS, and asks for nothing that is public.";
      throw request.hasVersionFrom("2019-12-12")
          ? new ServiceError(401, "NoAuthenticationInformation", why)
          : new ServiceError(404, "ResourceNotFound", why);
    }
  }

  private void checkSharedKey(String authorization) {
    if (authorization.startsWith("SharedKeyLite ")) {
      throw ServiceError.notImplemented("SharedKeyLite");
    }
    String start = "SharedKey " + request.account() + ":";
    if (!authorization.startsWith(start)) {
      throw AccountKeys.failed("Authorization must read Bearer TOKEN or " + start + "SIGNATURE.");
    }
    Request http = request.http();
    if (http.header("x-ms-version") == null) {
      throw BlobRequest.missingHeader("x-ms-version");
    }
    Instant sent = Times.parse(http.header("x-ms-date", http.header("Date", "")));
    if (sent == null || Duration.between(sent, cloud.now()).abs().compareTo(SKEW) > 0) {
      throw AccountKeys.failed("x-ms-date is missing, or is off by more than 15 minutes.");
    }
    AccountKeys.verify(
        keys.of(request.account()), stringToSign(http), authorization.substring(start.length()));
  }

  private String stringToSign(Request http) {
    StringJoiner lines = new StringJoiner("\n").add(http.method());
    for (String name : SIGNED_HEADERS) {
      String value = http.header(name, "");
      boolean blank =
          (name.equals("Content-Length") && value.equals("0"))
              || (name.equals("Date") && http.header("x-ms-date") != null);
      lines.add(blank ? "" : value);
    }
    Map<String, String> own = joined(http.headers().fields(), HEADER_ORDER);
    own.keySet().removeIf(name -> !name.startsWith("x-ms-"));
    own.forEach((name, value) -> lines.add(name + ":" + value));
    lines.add("/" + request.account() + http.path());
    joined(http.parameters(), Comparator.naturalOrder())
        .forEach((name, value) -> lines.add(name + ":" + value));
    return lines.toString();
  }

  private static Map<String, String> joined(
      List<Map.Entry<String, String>> pairs, Comparator<String> order) {
    Map<String, String> joined = new TreeMap<>(order);
    pairs.stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(
            pair ->
                joined.merge(
                    pair.getKey().toLowerCase(Locale.ROOT),
                    pair.getValue(),
                    (a, b) -> a + "," + b));
    return joined;
  }

  private static ServiceError invalidToken(String why) {
    return new ServiceError(401, "InvalidAuthenticationInfo", why);
  }
}
