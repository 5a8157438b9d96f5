package dev.proxyproof.internal.workload.ignition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.openshift.ignition.FetchFailure;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.iam.Credentials;
import dev.proxyproof.internal.workload.ignition.RetryingClient.Profile;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Ignition asks of the cloud that it boots in. */
final class MetadataClient {
  private static final String AWS_TOKEN = "X-Aws-Ec2-Metadata-Token";
  private static final String AWS_ROLES = "/latest/meta-data/iam/security-credentials/";
  private static final int SDK_TRIES = 3;
  private static final int MAX_BYTES = 1 << 20;

  private final CloudSettings.Provider provider;
  private final Downloader downloader;
  private String awsRegion = "us-east-1";
  private Headers sdkSession = Headers.NONE;
  private @Nullable Credentials credentials;

  MetadataClient(CloudSettings.Provider provider, Downloader downloader) {
    this.provider = provider;
    this.downloader = downloader;
  }

  boolean isOn(CloudSettings.Provider cloud) {
    return provider == cloud;
  }

  String awsRegion() {
    return awsRegion;
  }

  /** On AWS every Ignition process starts by asking for its region. */
  void init() throws IOException, FetchFailure, InterruptedException {
    if (isOn(CloudSettings.Provider.AWS)) {
      awsToken();
      String token =
          sdkFetch("PUT", "/latest/api/token", Headers.of(AWS_TOKEN + "-Ttl-Seconds", "21600"));
      sdkSession = token == null ? Headers.NONE : Headers.of(AWS_TOKEN, token);
      String document = sdkFetch("GET", "/latest/dynamic/instance-identity/document", sdkSession);
      awsRegion = Objects.requireNonNullElse(field(document, "region"), awsRegion);
    }
  }

  /** Empty when the instance has none. */
  byte[] userData() throws IOException, FetchFailure, InterruptedException {
    String google =
        downloader.release().minor() < 12 ? "metadata.google.internal" : "169.254.169.254";
    return switch (provider) {
      case AWS -> fetch(downloader.ownProfile(), "GET", url("/2019-10-01/user-data"), awsToken());
      case AZURE -> azureUserData();
      case GCP ->
          fetch(
              downloader.ownProfile(),
              "GET",
              url(google, "/computeMetadata/v1/instance/attributes/user-data"),
              Map.of("Metadata-Flavor", "Google"));
      case OPENSTACK ->
          fetch(downloader.ownProfile(), "GET", url("/openstack/latest/user_data"), Map.of());
      case NONE -> new byte[0];
    };
  }

  /** The role's credentials; null off AWS or without a role, which makes S3 requests anonymous. */
  @Nullable Credentials awsCredentials() throws IOException, InterruptedException {
    if (credentials == null && isOn(CloudSettings.Provider.AWS)) {
      String role = sdkFetch("GET", AWS_ROLES, sdkSession);
      String document =
          role == null
              ? null
              : sdkFetch("GET", AWS_ROLES + role.lines().findFirst().orElse(""), sdkSession);
      String id = field(document, "AccessKeyId");
      String secret = field(document, "SecretAccessKey");
      String token = field(document, "Token");
      if (id != null && secret != null && token != null) {
        credentials = new Credentials(id, secret, token, Instant.MAX);
      }
    }
    return credentials;
  }

  /** The headers for the cloud's storage service, or null when the instance has no identity. */
  @Nullable Headers storageAuthorization() throws IOException, InterruptedException {
    String document =
        isOn(CloudSettings.Provider.AZURE)
            ? sdkFetch(
                "GET",
                "/metadata/identity/oauth2/token?api-version=2018-02-01&resource=https%3A%2F%2Fstorage.azure.com",
                Headers.of("Metadata", "true"))
            : sdkFetch(
                "GET",
                "/computeMetadata/v1/instance/service-accounts/default/token",
                Headers.of("Metadata-Flavor", "Google"));
    String token = field(document, "access_token");
    if (token == null) {
      return null;
    }
    Headers headers = Headers.of("Authorization", "Bearer " + token);
    return isOn(CloudSettings.Provider.AZURE)
        ? headers.with("x-ms-version", "2024-11-04")
        : headers;
  }

  private Map<String, @Nullable String> awsToken()
      throws IOException, FetchFailure, InterruptedException {
    byte[] token =
        fetch(
            downloader.ownProfile(),
            "PUT",
            url("/latest/api/token"),
            Map.of(AWS_TOKEN + "-Ttl-Seconds", "21600"));
    return token.length == 0 ? Map.of() : Map.of(AWS_TOKEN, new String(token, UTF_8));
  }

  private byte[] azureUserData() throws IOException, FetchFailure, InterruptedException {
    int minor = downloader.release().minor();
    byte[] encoded = new byte[0];
    if (minor >= 14) {
      Profile profile =
          downloader.ownProfile().retrying(minor >= 18 ? Set.of(404, 410, 429) : Set.of());
      encoded =
          fetch(
              profile,
              "GET",
              url("/metadata/instance/compute/userData?api-version=2021-01-01&format=text"),
              Map.of("Metadata", "true"));
    }
    if (encoded.length == 0) {
      throw new FetchFailure(
          "Ignition would wait for Azure's custom data disc, which the lab lacks; set cloud.userData (read from 2.14) or run.ignition.config");
    }
    try {
      return Base64.getDecoder().decode(new String(encoded, UTF_8).strip());
    } catch (IllegalArgumentException e) {
      throw new FetchFailure("decoding userdata: it is not Base64");
    }
  }

  /** Fetches with Ignition's own client. A 404 gives an empty result. */
  private byte[] fetch(
      Profile profile, String method, GoUrl url, Map<String, @Nullable String> headers)
      throws IOException, FetchFailure, InterruptedException {
    try (ReplyStream reply =
        downloader.send(profile, method, url, downloader.ownHeaders(headers))) {
      return reply.status() == 404
          ? new byte[0]
          : Downloader.body(reply, url).readNBytes(MAX_BYTES);
    }
  }

  /** Null on failure, since Ignition carries on when its cloud SDK fails. */
  private @Nullable String sdkFetch(String method, String target, Headers headers)
      throws IOException, InterruptedException {
    Profile profile = downloader.sdkProfile(downloader.routes()::metadata, SDK_TRIES);
    try (ReplyStream reply = downloader.send(profile, method, url(target), headers)) {
      return reply.status() == 200 ? new String(reply.readNBytes(MAX_BYTES), UTF_8) : null;
    } catch (FetchFailure e) {
      return null;
    }
  }

  private static @Nullable String field(@Nullable String json, String name) {
    try {
      return json != null
              && Json.parse(json, SourceLocation.named("metadata")).get(name)
                  instanceof Node.Scalar value
          ? value.text()
          : null;
    } catch (BadInput e) {
      return null;
    }
  }

  private static GoUrl url(String target) {
    return url("169.254.169.254", target);
  }

  private static GoUrl url(String host, String target) {
    String[] parts = target.split("\\?", 2);
    return new GoUrl("http", null, host, parts[0], parts.length > 1 ? parts[1] : "");
  }
}
