package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.StoreService;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;

/** S3 under all its host names. */
public final class S3Service extends StoreService {
  private final Iam iam;

  /** The region is that of buckets that name none. It and the settings may change during a run. */
  public S3Service(
      Supplier<S3Settings> settings, Supplier<String> region, Iam iam, SimulatorContext context) {
    super(
        "s3",
        new BucketStore(
            "s3", () -> settings.get().buckets(), region, S3Service::noSuchBucket, context));
    this.iam = iam;
  }

  @Override
  public boolean serves(Endpoint target) {
    return (target.port() == 80 || target.port() == 443)
        && target.host().contains("s3")
        && S3Host.parse(target.host()) != null;
  }

  /** It keeps the hosts at which a bucket can be found. */
  @Override
  public boolean yieldsToSite(HostPattern site, Endpoint target) {
    String bucket = Objects.requireNonNull(S3Host.parse(target.host())).bucket();
    return store.names().noneMatch(name -> bucket == null || bucket.equals(name));
  }

  @Override
  public Response handle(Request request) throws IOException {
    return new S3Api(store, iam).answer(request);
  }

  @Override
  public void load() throws IOException {
    super.load();
    iam.load();
  }

  /** An https URL that reads the object, for seven days. */
  public String presign(String bucket, String key) {
    return presign("GET", bucket, key, SigV4.LONGEST_PRESIGN);
  }

  /** An https URL for a request with this method. The object need not exist yet. */
  public String presign(String method, String bucket, String key, Duration life) {
    checkNames(bucket, key);
    if (life.toSeconds() < 1 || life.compareTo(SigV4.LONGEST_PRESIGN) > 0) {
      throw new BadInput("a presigned URL lives from 1 second to 7 days, not " + life);
    }
    try {
      Bucket found = store.find(bucket);
      String region = found == null ? store.defaultRegion() : found.region();
      String host = S3Host.of(bucket, region);
      String path = "/" + Urls.encodePath(key);
      return "https://" + host + path + "?" + iam.presign(method, host, path, region, life);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void checkBucketName(String bucket) {
    if (!S3Names.isBucket(bucket)) {
      throw new BadInput(S3Names.badBucket(bucket));
    }
  }

  private static ServiceError noSuchBucket(String name) {
    return new ServiceError(404, "NoSuchBucket", "The bucket does not exist. Add it to s3.buckets.")
        .with("BucketName", name);
  }
}
