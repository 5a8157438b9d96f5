package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.StoreService;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.cloud.common.GcpSettings;
import dev.proxyproof.internal.simulator.cloud.common.Tree;
import dev.proxyproof.internal.simulator.cloud.gcp.ServiceAccount;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.ZipException;

/** Cloud Storage. It answers on GCP, and under any other provider once it has a bucket. */
public final class CloudStorage extends StoreService {
  static final String HOST = "storage.googleapis.com";

  private final CloudContext cloud;

  public CloudStorage(CloudContext cloud) {
    super(
        "gcs",
        new BucketStore(
            "gcs",
            () -> cloud.settings().gcp().buckets(),
            () -> "",
            name -> new ServiceError(404, "NoSuchBucket", "The specified bucket does not exist."),
            cloud.context()));
    this.cloud = cloud;
  }

  @Override
  public boolean serves(Endpoint target) {
    return (target.host().equals(HOST) || target.host().endsWith("." + HOST))
        && ports().contains(target.port())
        && (cloud.settings().provider() == CloudSettings.Provider.GCP
            || store.names().findAny().isPresent());
  }

  /** It keeps the hosts at which a bucket can be found. */
  @Override
  public boolean yieldsToSite(HostPattern site, Endpoint target) {
    return store
        .names()
        .noneMatch(name -> target.host().equals(HOST) || target.host().equals(name + "." + HOST));
  }

  @Override
  public Response handle(Request http) throws IOException {
    try {
      StorageRequest request = StorageRequest.of(http);
      String operation = request.operation();
      authorize(request, operation);
      return perform(operation, request).because(operation);
    } catch (ServiceError e) {
      return error(e, StorageRequest.isJson(http)).because(e.code());
    } catch (ZipException | EOFException e) {
      // This throws again where the connection broke, which is no fault of the content.
      http.body().transferTo(OutputStream.nullOutputStream());
      ServiceError error =
          StorageRequest.invalid("The body ends early, or is not the gzip that it claims to be.");
      return error(error, StorageRequest.isJson(http)).because(error.code());
    }
  }

  @Override
  protected void checkBucketName(String bucket) {
    if (!bucket.matches(GcpSettings.BUCKET_NAME)) {
      throw new BadInput("a Cloud Storage bucket's name is " + GcpSettings.BUCKET_RULE);
    }
  }

  private Response perform(String operation, StorageRequest request) throws IOException {
    StorageBuckets buckets = new StorageBuckets(store, request);
    return switch (operation) {
      case "buckets.list" -> buckets.list();
      case "buckets.get" -> buckets.get();
      case "buckets.insert" -> buckets.insert();
      case "objects.list" -> buckets.objects();
      case "objects.get" ->
          store.in(request.bucket(), bucket -> find(bucket, request).read(request));
      case "objects.delete" -> store.in(request.bucket(), bucket -> delete(bucket, request));
      case "objects.insert" -> new StorageUpload(store, request).insert();
      default -> new ResumableUpload(store, request).resume();
    };
  }

  private void authorize(StorageRequest request, String operation) throws IOException {
    String authorization = request.http().header("Authorization");
    if (authorization != null
        && !ServiceAccount.accepts(cloud, authorization.replaceFirst("(?i)^Bearer +", ""))) {
      throw new ServiceError(401, "AuthenticationRequired", "Invalid Credentials");
    }
    // The URL of an upload is its own credential.
    if (operation.equals(StorageRequest.RESUME)) {
      return;
    }
    if (authorization == null) {
      if (!operation.matches("objects\\.(get|list)")
          || !store.require(request.bucket()).isPublic()) {
        throw new ServiceError(
            request.json() ? 401 : 403,
            "AccessDenied",
            "Anonymous caller does not have storage." + operation + " access.");
      }
      return;
    }
    String enough =
        request.http().isRead()
            ? ".*/(cloud-platform|devstorage).*"
            : ".*/(cloud-platform|devstorage\\.(read_write|full_control))";
    if (cloud.settings().gcp().scopes().stream().noneMatch(scope -> scope.matches(enough))) {
      throw new ServiceError(403, "AccessDenied", "Provided scope(s) are not authorized");
    }
  }

  private static StorageObject find(Bucket bucket, StorageRequest request) throws IOException {
    StorageObject object = StorageObject.find(bucket, request.name());
    String generation = request.parameter("generation");
    if (object == null || !(generation.isEmpty() || generation.equals(object.generation()))) {
      throw new ServiceError(
          404, "NoSuchKey", "No such object: " + bucket.name() + "/" + request.name());
    }
    return object;
  }

  private static Response delete(Bucket bucket, StorageRequest request) throws IOException {
    StorageConditions.of(request).checkWrite(find(bucket, request));
    bucket.objects().remove(request.name());
    return Response.of(204);
  }

  private static Response error(ServiceError error, boolean json) {
    if (!json) {
      return StorageRequest.xml(
          error.status(),
          new Xml("Error").add("Code", error.code()).add("Message", error.getMessage()));
    }
    String reason =
        switch (error.status()) {
          case 401 -> "required";
          case 403 -> "forbidden";
          case 404 -> "notFound";
          case 409 -> "conflict";
          case 412 -> "conditionNotMet";
          case 416 -> "requestedRangeNotSatisfiable";
          default -> "invalid";
        };
    Object detail = Tree.of("message", error.getMessage(), "domain", "global", "reason", reason);
    return Response.json(
        error.status(),
        Tree.of(
            "error",
            Tree.of(
                "code", error.status(), "message", error.getMessage(), "errors", List.of(detail))));
  }
}
