package dev.proxyproof.internal.simulator.cloud.gcp;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.ResponseException;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.cloud.common.EventSchedule;
import dev.proxyproof.internal.simulator.cloud.common.Instance;
import dev.proxyproof.internal.simulator.cloud.common.MetadataService;
import dev.proxyproof.internal.simulator.cloud.common.Tree;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Compute Engine's metadata server. */
public final class GcpMetadata extends MetadataService {
  private static final String FLAVOR = "Metadata-Flavor";
  private static final List<String> ROOT = List.of("computeMetadata", "v1");
  private static final Duration NO_TIMEOUT = Duration.ofDays(3650);

  private final ServiceAccount account;
  private final GuestAttributes guestAttributes = new GuestAttributes();

  public GcpMetadata(CloudContext cloud) {
    super(
        cloud,
        CloudSettings.Provider.GCP,
        "gcp-metadata",
        FLAVOR,
        "Google",
        "Server",
        "Metadata Server for VM");
    account = new ServiceAccount(cloud);
  }

  @Override
  protected boolean answersAs(String host) {
    return super.answersAs(host) || host.equals("metadata.goog");
  }

  @Override
  protected Response answer(Request request, Instance instance)
      throws IOException, InterruptedException {
    List<String> path = request.segments();
    if (isForwarded(request)) {
      throw refusal(403, "A request with X-Forwarded-For is not allowed");
    }
    // Clients probe the root without the header to learn whether they are on Compute Engine.
    if (!path.isEmpty() && !"Google".equals(request.header(FLAVOR))) {
      throw refusal(403, "Missing required header: Metadata-Flavor: Google");
    }
    if (GuestAttributes.owns(path) && (!request.isRead() || !GuestAttributes.isEnabled(instance))) {
      return guestAttributes.write(request, path, instance);
    }
    if (!request.isRead()) {
      throw refusal(405, "Method not allowed");
    }
    return flag(request, "wait_for_change") ? changed(request) : read(request, instance);
  }

  private Response changed(Request request) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + timeout(request).toNanos();
    String known = request.parameter("last_etag");
    while (true) {
      EventSchedule.Mark mark = cloud.schedule().mark();
      if (!serves(request.target())) {
        throw refusal(503, "The lab's cloud is no longer GCP");
      }
      Response response = read(request, cloud.caller(request));
      String etag = response.headers().first("ETag");
      known = known == null ? etag : known;
      long left = deadline - System.nanoTime();
      if (etag == null || !etag.equals(known) || left <= 0) {
        return response;
      }
      cloud.schedule().awaitChange(mark, Duration.ofNanos(left));
    }
  }

  private Response read(Request request, Instance instance)
      throws IOException, InterruptedException {
    List<String> path = request.segments();
    Object tree =
        new GcpTree(cloud, instance)
            .root(account.directories(request, instance), guestAttributes.directory(instance));
    Object node = Tree.read(Tree.of(ROOT.get(0), Tree.of(ROOT.get(1), tree)), path);
    if (node == null) {
      throw refusal(404, "Not found");
    }
    if (Tree.isDirectory(node) && !request.path().endsWith("/")) {
      String query = request.query().isEmpty() ? "" : "?" + request.query();
      String location = "http://" + request.target().authority("http") + request.path() + "/";
      return Response.of(301).with("Location", location + query);
    }
    boolean recursive = flag(request, "recursive") && path.size() >= ROOT.size();
    Response response = GcpLayout.response(path, node, recursive, request.parameter("alt"));
    return ServiceAccount.isCredential(path)
        ? response
        : response.with("ETag", Digests.sha256Hex(response.body().bytes()).substring(0, 16));
  }

  private static boolean flag(Request request, String name) {
    String value = request.parameter(name, "false");
    if (!value.matches("(?i)true|false")) {
      throw refusal(400, name + " is true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private static Duration timeout(Request request) {
    String seconds = request.parameter("timeout_sec");
    if (seconds != null && !seconds.matches("\\d{1,8}")) {
      throw refusal(400, "timeout_sec is a whole number of seconds");
    }
    return seconds == null ? NO_TIMEOUT : Duration.ofSeconds(Long.parseLong(seconds));
  }

  /** The message is ours, never the client's text, so it needs no escaping. */
  static ResponseException refusal(int status, String message) {
    String page = "<!DOCTYPE html>\n<title>Error " + status + "</title>\n<p>" + message + "\n";
    return new ResponseException(
        Response.of(status, "text/html; charset=UTF-8", page).because(message));
  }
}
