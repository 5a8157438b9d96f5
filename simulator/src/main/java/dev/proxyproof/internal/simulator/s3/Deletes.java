package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that delete objects. A key that is not there counts as deleted. */
final class Deletes {
  private static final int MAX_BATCH = 1000;

  private Deletes() {}

  private record Target(String key, @Nullable String version, @Nullable String etag) {
    void delete(BucketStore store, String bucketName) throws IOException {
      S3Request.checkKey(key);
      S3Request.checkVersion(version);
      store.in(
          bucketName,
          bucket -> {
            Preconditions.checkMatch(bucket, key, etag);
            return bucket.objects().remove(key);
          });
    }

    Xml result(String element) {
      return new Xml(element).add("Key", key).add("VersionId", version);
    }
  }

  static Response one(BucketStore store, S3Request request) throws IOException {
    new Target(request.key(), request.parameter("versionId"), request.header("If-Match"))
        .delete(store, request.bucket());
    return Response.of(204);
  }

  static Response many(BucketStore store, S3Request request) throws IOException {
    Payload payload = new Payload(request);
    XmlInput root = S3Xml.parse(payload.document(true), "Delete");
    List<Target> targets = targets(root);
    payload.requireChecksum();
    boolean quiet = Boolean.parseBoolean(root.text("Quiet"));
    Xml result = new Xml("DeleteResult");
    for (Target target : targets) {
      try {
        target.delete(store, request.bucket());
        if (!quiet) {
          result.add(target.result("Deleted"));
        }
      } catch (ServiceError e) {
        result.add(target.result("Error").add("Code", e.code()).add("Message", e.getMessage()));
      }
    }
    return S3Xml.ok(result);
  }

  /** All are read first, so that a malformed document deletes nothing. */
  private static List<Target> targets(XmlInput root) {
    List<Target> targets = new ArrayList<>();
    for (XmlInput object : root.children("Object")) {
      targets.add(
          new Target(
              S3Xml.requiredText(object, "Key"), object.text("VersionId"), object.text("ETag")));
    }
    if (targets.isEmpty() || targets.size() > MAX_BATCH) {
      throw S3Xml.malformed();
    }
    return targets;
  }
}
