package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code If-} headers of reads, copies and writes. */
final class Preconditions {
  private Preconditions() {}

  /**
   * Whether the reader's own copy is current. Throws when a precondition fails.
   *
   * @param prefix stands before each header's name
   */
  static boolean isUnchanged(S3Request request, String prefix, StoredObject object) {
    Function<String, @Nullable String> headers = name -> request.header(prefix + name);
    String condition = object.validators().failedCondition(headers);
    if (condition != null) {
      throw failed(prefix + condition);
    }
    return object.validators().isUnchanged(headers);
  }

  /** Call this in the same step as the write. */
  static void checkWrite(S3Request request, Bucket bucket) throws IOException {
    String noneMatch = request.header("If-None-Match");
    if (noneMatch != null && !noneMatch.equals("*")) {
      throw ServiceError.notImplemented("a write with an If-None-Match other than *");
    }
    if (noneMatch != null && bucket.objects().keys().contains(request.key())) {
      throw failed("If-None-Match");
    }
    checkMatch(bucket, request.key(), request.header("If-Match"));
  }

  static void checkMatch(Bucket bucket, String key, @Nullable String tags) throws IOException {
    if (tags != null && !Reads.require(bucket, key).validators().matches(tags)) {
      throw failed("If-Match");
    }
  }

  static ServiceError failed(String condition) {
    return new ServiceError(
            412, "PreconditionFailed", "The condition " + condition + " does not hold.")
        .with("Condition", condition);
  }
}
