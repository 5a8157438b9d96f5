package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that list, create, locate and delete buckets. */
final class Buckets {
  private Buckets() {}

  static Response list(BucketStore store, S3Request request) throws IOException {
    int size = request.number("max-buckets", 10_000);
    if (size < 1 || size > 10_000) {
      throw S3Request.invalid("max-buckets", "must be from 1 to 10000");
    }
    List<Bucket> found =
        store.all().stream()
            .filter(bucket -> request.host().reaches(bucket.region()))
            .filter(bucket -> bucket.name().startsWith(request.parameter("prefix", "")))
            .filter(
                bucket -> bucket.name().compareTo(request.parameter("continuation-token", "")) > 0)
            .filter(b -> request.parameter("bucket-region", b.region()).equals(b.region()))
            .toList();
    Xml page = new Xml("Buckets");
    for (Bucket bucket : found.subList(0, Math.min(size, found.size()))) {
      page.add(
          new Xml("Bucket")
              .add("Name", bucket.name())
              .add("CreationDate", Times.isoMillis(bucket.created()))
              .add("BucketRegion", bucket.region()));
    }
    return S3Xml.ok(
        new Xml("ListAllMyBucketsResult")
            .add(S3Xml.owner("Owner"))
            .add(page)
            .add("ContinuationToken", found.size() > size ? found.get(size - 1).name() : null)
            .add("Prefix", request.parameter("prefix")));
  }

  static Response create(BucketStore store, S3Request request) throws IOException {
    String name = request.bucket();
    if (!S3Names.isBucket(name) || name.length() < 3 || Hosts.literal(name) != null) {
      throw new ServiceError(400, "InvalidBucketName", "The specified bucket is not valid.")
          .with("BucketName", name);
    }
    if ("true".equalsIgnoreCase(request.header("x-amz-bucket-object-lock-enabled"))) {
      throw ServiceError.notImplemented("CreateBucket with object lock");
    }
    byte[] xml = new Payload(request).document(true);
    XmlInput configuration = xml.length == 0 ? null : S3Xml.parse(xml, "CreateBucketConfiguration");
    String region =
        chosenRegion(
            request, configuration == null ? null : configuration.text("LocationConstraint"));
    byte[] tags = configuration == null ? null : Tags.ofBucket(configuration.children("Tags"));
    boolean made = store.create(name, region, Attributes.isPublic(request));
    // Only us-east-1 lets an owner create a bucket again.
    if (!made
        && !(region.equals(S3Names.FIRST_REGION) && store.require(name).region().equals(region))) {
      throw new ServiceError(409, "BucketAlreadyOwnedByYou", "You already own this bucket.")
          .with("BucketName", name);
    }
    if (made && tags != null) {
      BucketConfiguration.TAGGING.set(store, name, tags);
    }
    return Response.of(200).with("Location", "/" + name);
  }

  static Response delete(BucketStore store, S3Request request) throws IOException {
    store.delete(request.bucket());
    return Response.of(204);
  }

  static Response location(BucketStore store, S3Request request) throws IOException {
    String region = store.require(request.bucket()).region();
    return S3Xml.ok(
        new Xml("LocationConstraint").text(region.equals(S3Names.FIRST_REGION) ? "" : region));
  }

  private static String chosenRegion(S3Request request, @Nullable String constraint) {
    String region = S3Names.FIRST_REGION;
    if (constraint != null && !constraint.isEmpty()) {
      region = constraint.equals("EU") ? "eu-west-1" : constraint;
      if (!S3Names.isRegion(region)
          || region.equals(S3Names.FIRST_REGION)
          || !request.host().reaches(region)) {
        throw new ServiceError(
            400,
            "InvalidLocationConstraint",
            "Give a region of this partition other than us-east-1, or none.");
      }
    }
    String endpoint = request.host().answeringRegion(null);
    if (!endpoint.equals(S3Names.FIRST_REGION) && !endpoint.equals(region)) {
      throw new ServiceError(
          400,
          "IllegalLocationConstraintException",
          "This endpoint needs the LocationConstraint " + endpoint + ".");
    }
    return region;
  }
}
