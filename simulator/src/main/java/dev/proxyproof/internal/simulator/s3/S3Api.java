package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.iam.SigV2;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a request through S3's checks in their order, then to its operation. */
final class S3Api {
  /** Headers that ask for something that it would be wrong to ignore. */
  private static final Pattern UNSERVED =
      Pattern.compile(
          "x-amz-(?:(?:copy-source-)?server-side-encryption-customer-algorithm"
              + "|grant-(?:read|write|read-acp|write-acp|full-control)"
              + "|object-lock-(?:mode|legal-hold)|write-offset-bytes"
              + "|if-match-(?:size|last-modified-time|initiated-time))");

  /** What anyone may ask. Reads of an object check that object's own access. */
  private static final Set<String> READS = Set.of("GetObject", "HeadObject");

  private static final Set<String> PUBLIC_LISTINGS =
      Set.of("HeadBucket", "ListObjects", "ListObjectsV2");

  private static final String HOST_ID = "proxyproof";

  private final BucketStore store;
  private final Iam iam;

  S3Api(BucketStore store, Iam iam) {
    this.store = store;
    this.iam = iam;
  }

  Response answer(Request http) throws IOException {
    String id = HexFormat.of().withUpperCase().toHexDigits(ThreadLocalRandom.current().nextLong());
    String region = null;
    Response response;
    try {
      S3Request request = new S3Request(http);
      Bucket bucket = store.find(request.bucket());
      region = bucket != null && request.host().reaches(bucket.region()) ? bucket.region() : null;
      response = answer(request, bucket);
    } catch (ServiceError e) {
      response = error(e, id);
    }
    response =
        response
            .with("x-amz-request-id", id)
            .with("x-amz-id-2", HOST_ID)
            .with("Server", "AmazonS3");
    return region == null ? response : response.with("x-amz-bucket-region", region);
  }

  private Response answer(S3Request request, @Nullable Bucket bucket) throws IOException {
    // A preflight is not signed: a signature in its URL is for the request that would follow.
    if (request.http().method().equals("OPTIONS")) {
      throw ServiceError.notImplemented("OPTIONS, as it has no CORS");
    }
    String operation = Operations.name(request);
    if (!operation.equals("ListBuckets") && !operation.equals("CreateBucket")) {
      checkRegion(request, store.require(request.bucket()), operation);
    }
    if (operation.equals("PostObject")) {
      // A form's signature is in its body, so it is not anonymous.
      throw ServiceError.notImplemented(operation);
    }
    request.authenticate(iam, signingRegion(request, bucket, operation));
    if (request.isAnonymous() && operation.equals("ListBuckets")) {
      return Response.of(307).with("Location", "https://aws.amazon.com/s3/");
    }
    boolean listsPublic =
        bucket != null && bucket.isPublic() && PUBLIC_LISTINGS.contains(operation);
    if (request.isAnonymous() && !listsPublic && !READS.contains(operation)) {
      throw S3Request.denied();
    }
    Encryption.check(request, operation);
    for (String header : request.headers().keySet()) {
      if (UNSERVED.matcher(header).matches()) {
        throw ServiceError.notImplemented(operation + " with " + header);
      }
    }
    return perform(operation, request).because(operation);
  }

  private Response perform(String operation, S3Request request) throws IOException {
    return switch (operation) {
      case "ListBuckets" -> Buckets.list(store, request);
      case "CreateBucket" -> Buckets.create(store, request);
      case "DeleteBucket" -> Buckets.delete(store, request);
      case "HeadBucket" -> Response.of(200);
      case "GetBucketLocation" -> Buckets.location(store, request);
      case "GetBucketVersioning" -> S3Xml.ok(new Xml("VersioningConfiguration"));
      case "ListObjects" -> new Listing(store, request).objects();
      case "ListObjectsV2" -> new Listing(store, request).objectsV2();
      case "ListObjectVersions" -> new Listing(store, request).versions();
      case "GetObject", "HeadObject" -> Reads.object(store, request);
      case "GetObjectTagging" -> Tags.get(store, request);
      case "PutObjectTagging" -> Tags.put(store, request);
      case "DeleteObjectTagging" -> Tags.delete(store, request);
      case "PutObject" -> Writes.put(store, request);
      case "CopyObject" -> Writes.copy(store, request);
      case "DeleteObject" -> Deletes.one(store, request);
      case "DeleteObjects" -> Deletes.many(store, request);
      case "CreateMultipartUpload" -> Multipart.create(store, request);
      case "UploadPart" -> Multipart.putPart(store, request);
      case "UploadPartCopy" -> Multipart.copyPart(store, request);
      case "CompleteMultipartUpload" -> new Completion(store, request).complete();
      case "AbortMultipartUpload" -> Multipart.abort(store, request);
      case "ListParts" -> Multipart.parts(store, request);
      case "ListMultipartUploads" -> new Listing(store, request).uploads();
      default -> BucketConfiguration.of(operation).answer(store, request);
    };
  }

  private static void checkRegion(S3Request request, Bucket bucket, String operation) {
    if (!request.host().reaches(bucket.region())) {
      throw new ServiceError(
              404,
              "NoSuchBucket",
              "The bucket is in another partition, at "
                  + S3Host.of(bucket.name(), bucket.region())
                  + ". Ask there.")
          .with("BucketName", bucket.name());
    }
    if (!request.host().answeringRegion(bucket).equals(bucket.region())
        && !operation.equals("GetBucketLocation")) {
      throw new ServiceError(
              301, "PermanentRedirect", "The bucket is in " + bucket.region() + ". Ask there.")
          .with("Endpoint", S3Host.of(bucket.name(), bucket.region()))
          .with("Bucket", bucket.name());
    }
  }

  /** A client that asks where a bucket is cannot know that region yet. */
  private static String signingRegion(
      S3Request request, @Nullable Bucket bucket, String operation) {
    if (operation.equals("GetBucketLocation") && !SigV2.isUsedBy(request.http())) {
      SigV4 signature = SigV4.of(request.http());
      if (signature != null && signature.region().equals(request.host().answeringRegion(null))) {
        return signature.region();
      }
    }
    return request.host().answeringRegion(bucket);
  }

  private static Response error(ServiceError error, String id) {
    Xml xml = new Xml("Error").add("Code", error.code()).add("Message", error.getMessage());
    error.details().forEach(xml::add);
    return xml.add("RequestId", id)
        .add("HostId", HOST_ID)
        .response(error.status(), "application/xml", "")
        .because(error.code() + ": " + error.getMessage());
  }
}
