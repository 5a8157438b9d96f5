package dev.proxyproof.internal.simulator.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Blob;
import dev.proxyproof.internal.simulator.blob.Download;
import dev.proxyproof.internal.simulator.blob.HashedFile;
import dev.proxyproof.internal.simulator.blob.Validators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One registry: the pull side of the distribution API, its token endpoint and its blob store. */
final class Registry {
  /** A host with this port, or with none, also answers on 80. */
  static final int USUAL_PORT = 443;

  private static final String TOKEN_PATH = "/token";
  private static final int MAX_FORM = 64 << 10;
  private static final Pattern API = Pattern.compile("/v2/(.+)/(manifests|blobs|tags)/([^/]+)");
  private static final Pattern STORED_BLOB = Pattern.compile("/blobs/(.+)/([^/]+)");
  private static final Pattern PULL_SCOPE = Pattern.compile("repository:([^: ]+):\\S*(pull|\\*)");

  private final Endpoint host;
  private final String name;
  private final @Nullable Endpoint tokenHost;
  private final @Nullable Endpoint blobHost;
  private final RegistrySettings.@Nullable RegistryLogin login;
  private final Map<String, Path> folders = new TreeMap<>();
  private final Map<Path, OciLayout> layouts = new ConcurrentHashMap<>();

  Registry(String key, RegistrySettings settings) {
    host = DockerHub.canonical(address(key));
    name = host.authority("https");
    tokenHost = addressOr(settings.tokenHost(), DockerHub.tokenHost(host));
    blobHost = addressOr(settings.blobHost(), DockerHub.blobHost(host));
    login = settings.auth();
    settings
        .images()
        .forEach(
            (image, source) -> folders.put(DockerHub.repository(host, image), source.layout()));
  }

  private static @Nullable Endpoint addressOr(@Nullable String given, @Nullable String usual) {
    return given != null ? address(given) : usual != null ? address(usual) : null;
  }

  static Endpoint address(String text) {
    return Objects.requireNonNull(Endpoint.parse(text.strip(), USUAL_PORT));
  }

  List<Endpoint> hosts() {
    return Stream.of(host, tokenHost, blobHost).filter(Objects::nonNull).toList();
  }

  boolean serves(Endpoint target) {
    return isAt(host, target) || isAt(tokenHost, target) || isAt(blobHost, target);
  }

  private static boolean isAt(@Nullable Endpoint own, Endpoint target) {
    Endpoint usual = target.port() == 80 ? new Endpoint(target.host(), USUAL_PORT) : target;
    return target.equals(own) || usual.equals(own) || DockerHub.canonical(usual).equals(own);
  }

  /**
   * Null when the request is not for this registry. Several may share a token host or a blob host.
   *
   * @param form the parameters, from the query or from a POST's body
   */
  @Nullable Response answer(Request request, List<Map.Entry<String, String>> form)
      throws IOException {
    String path = Urls.decode(request.path());
    if (isAt(host, request.target()) && (path + "/").startsWith("/v2/")) {
      return api(request, path).with("Docker-Distribution-API-Version", "registry/2.0");
    }
    if (isAt(tokenHost, request.target())
        && path.equals(TOKEN_PATH)
        && values(form, "service").allMatch(name::equals)) {
      return token(request, form);
    }
    Matcher stored = STORED_BLOB.matcher(path);
    if (isAt(blobHost, request.target())
        && request.isRead()
        && stored.matches()
        && RegistryTokens.sign(name, path).equals(request.parameter("signature"))) {
      return content(request, Objects.requireNonNull(blob(stored.group(1), stored.group(2))));
    }
    return null;
  }

  static List<Map.Entry<String, String>> form(Request request) throws IOException {
    return request.method().equals("POST") && request.path().equals(TOKEN_PATH)
        ? Request.form(new String(request.readBody(MAX_FORM), UTF_8))
        : request.parameters();
  }

  private static Stream<String> values(List<Map.Entry<String, String>> form, String key) {
    return form.stream().filter(each -> each.getKey().equals(key)).map(Map.Entry::getValue);
  }

  private Response api(Request request, String path) throws IOException {
    if (!request.isRead()) {
      return error(405, "UNSUPPORTED", "this registry is read-only").with("Allow", "GET, HEAD");
    }
    Matcher call = API.matcher(path);
    String repository = call.matches() ? call.group(1) : "";
    Response challenge = challenge(request, repository);
    if (challenge != null) {
      return challenge;
    }
    if (repository.isEmpty()) {
      return path.matches("/v2/?")
          ? Response.json(200, Map.of())
          : error(404, "UNSUPPORTED", "this registry serves manifests, blobs and tag lists");
    }
    if (!folders.containsKey(repository)) {
      return error(
          404, "NAME_UNKNOWN", name + " has no such repository. It has " + folders.keySet());
    }
    return switch (call.group(2)) {
      case "manifests" -> manifest(request, repository, call.group(3));
      case "blobs" -> blob(request, repository, call.group(3));
      default ->
          call.group(3).equals("list")
              ? tags(request, repository)
              : error(404, "UNSUPPORTED", "the tags are at tags/list");
    };
  }

  private @Nullable Response challenge(Request request, String repository) {
    if (tokenHost == null) {
      return login == null || login.isGivenIn(request) ? null : loginRequired();
    }
    if (RegistryTokens.grants(request, name, repository)) {
      return null;
    }
    String challenge =
        "Bearer realm=\"%s\",service=\"%s\"".formatted(url(request, tokenHost, TOKEN_PATH), name);
    if (!repository.isEmpty()) {
      challenge += ",scope=\"repository:" + Urls.encodePath(repository) + ":pull\"";
    }
    return error(401, "UNAUTHORIZED", "a token from " + tokenHost.host() + " is required")
        .with("WWW-Authenticate", challenge);
  }

  private Response loginRequired() {
    return error(401, "UNAUTHORIZED", "the registry's login is missing or wrong")
        .with("WWW-Authenticate", "Basic realm=\"" + name + "\"");
  }

  /** Most clients send Basic credentials with a GET. containerd posts an OAuth password grant. */
  private Response token(Request request, List<Map.Entry<String, String>> form) {
    if (login != null
        && !login.isGivenIn(request)
        && !(values(form, "username").anyMatch(login.user()::equals)
            && values(form, "password").anyMatch(login.password()::equals))) {
      return loginRequired();
    }
    List<String> repositories =
        values(form, "scope")
            .flatMap(scopes -> PULL_SCOPE.matcher(scopes).results())
            .map(scope -> scope.group(1))
            .toList();
    String token = RegistryTokens.issue(name, repositories);
    return Response.json(
        200, Json.object("token", token, "access_token", token, "expires_in", 300));
  }

  private Response manifest(Request request, String repository, String reference)
      throws IOException {
    OciLayout.Descriptor manifest = layout(repository).manifest(reference);
    if (manifest == null) {
      String tags = layout(repository).tags().toString();
      return error(
          404, "MANIFEST_UNKNOWN", repository + " has no such manifest. Its tags are " + tags);
    }
    return content(request, manifest);
  }

  private Response blob(Request request, String repository, String digest) throws IOException {
    OciLayout.Descriptor blob = blob(repository, digest);
    if (blob == null) {
      return error(404, "BLOB_UNKNOWN", repository + " has no such blob");
    }
    if (blobHost == null) {
      return content(request, blob);
    }
    String path = "/blobs/" + repository + "/" + digest;
    return Response.of(307)
        .with(
            "Location",
            url(request, blobHost, path) + "?signature=" + RegistryTokens.sign(name, path));
  }

  /** A blob's type is for its manifest to say. */
  private OciLayout.@Nullable Descriptor blob(String repository, String digest) {
    OciLayout.Descriptor blob =
        folders.containsKey(repository) ? layout(repository).blob(digest) : null;
    return blob == null
        ? null
        : new OciLayout.Descriptor(digest, "application/octet-stream", blob.file());
  }

  private Response tags(Request request, String repository) {
    String limit = request.parameter("n", "999999999");
    if (!limit.matches("\\d{1,9}")) {
      return error(400, "PAGINATION_NUMBER_INVALID", "n is not a number of tags");
    }
    Set<String> rest = layout(repository).tags().tailSet(request.parameter("last", ""), false);
    List<String> page = rest.stream().limit(Integer.parseInt(limit)).toList();
    Response response = Response.json(200, Json.object("name", repository, "tags", page));
    return page.isEmpty() || page.size() == rest.size()
        ? response
        : response.with(
            "Link",
            "</v2/%s/tags/list?last=%s&n=%s>; rel=\"next\""
                .formatted(repository, page.get(page.size() - 1), limit));
  }

  private static Response content(Request request, OciLayout.Descriptor content)
      throws IOException {
    HashedFile file = content.file();
    Validators validators =
        new Validators(
            '"' + content.digest() + '"', Files.getLastModifiedTime(file.path()).toInstant());
    return new Download(new Blob(file.path(), file.size()), validators)
        .answer(request)
        .with("Content-Type", content.mediaType())
        .with("Docker-Content-Digest", content.digest());
  }

  private OciLayout layout(String repository) {
    return layouts.computeIfAbsent(
        Objects.requireNonNull(folders.get(repository)), OciLayout::read);
  }

  /** A client that came by plain HTTP is sent on by plain HTTP. */
  private static String url(Request request, Endpoint other, String path) {
    return request.scheme() + "://" + other.authority("https") + path;
  }

  static Response error(int status, String code, String message) {
    return Response.json(
            status,
            Map.of(
                "errors", List.of(Json.object("code", code, "message", "proxyproof: " + message))))
        .because(message);
  }
}
