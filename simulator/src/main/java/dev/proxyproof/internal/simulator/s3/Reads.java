package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.ByteRange;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operations that read one object. */
final class Reads {
  private Reads() {}

  static Response object(BucketStore store, S3Request request) throws IOException {
    return store.in(request.bucket(), bucket -> read(request, visible(store, request, bucket)));
  }

  static StoredObject require(Bucket bucket, String key) throws IOException {
    StoredObject object = bucket.objects().find(key);
    if (object == null) {
      throw new ServiceError(404, "NoSuchKey", "The specified key does not exist.")
          .with("Key", key);
    }
    return object;
  }

  /**
   * A bucket's public-read ACL lets anyone list it, and so learn that a key is missing, but read
   * only the objects that are public themselves. The scenario's {@code public} opens them all.
   */
  private static StoredObject visible(BucketStore store, S3Request request, Bucket bucket)
      throws IOException {
    if (request.isAnonymous() && !store.isDeclaredPublic(bucket)) {
      StoredObject object = bucket.objects().find(request.key());
      if (object == null ? !bucket.isPublic() : !Attributes.isPublic(object)) {
        throw S3Request.denied();
      }
    }
    S3Request.checkVersion(request.parameter("versionId"));
    return require(bucket, request.key());
  }

  private static Response read(S3Request request, StoredObject object) throws IOException {
    if (Preconditions.isUnchanged(request, "", object)) {
      return object.validators().addTo(Response.of(304));
    }
    Response response = withObjectHeaders(request, object);
    ByteRange part = selected(request, object);
    if (part == null && "ENABLED".equalsIgnoreCase(request.header(Checksum.MODE))) {
      response = Checksum.report(object, response);
    }

    if (request.parameter("partNumber") != null && !object.parts().isEmpty()) {
      response = response.with("x-amz-mp-parts-count", Integer.toString(object.parts().size()));
    }
    return object
        .download()
        .content(request.http().method(), part)
        .with(response.headers().fields());
  }

  private static @Nullable ByteRange selected(S3Request request, StoredObject object) {
    String header = request.header("Range");
    if (request.parameter("partNumber") != null) {
      if (header != null) {
        throw new ServiceError(400, "InvalidRequest", "Give a Range or a partNumber, not both.");
      }
      return part(object, request.partNumber());
    }
    ByteRange range = object.validators().range(request::header, object.size());
    if (range != null && range.length() == 0) {
      throw new ServiceError(416, "InvalidRange", "The requested range is not satisfiable")
          .with("RangeRequested", String.valueOf(header))
          .with("ActualObjectSize", object.size());
    }
    return range;
  }

  private static Response withObjectHeaders(S3Request request, StoredObject object) {
    Response response = Response.of(200, "binary/octet-stream", Body.EMPTY);
    for (Map.Entry<String, String> header : object.headers().entrySet()) {
      if (Attributes.isServed(header.getKey())) {
        response = response.with(ObjectHeaders.spelling(header.getKey()), header.getValue());
      }
    }
    for (String name : ObjectHeaders.S3.standard()) {
      String parameter = "response-" + name;
      String value = request.parameter(parameter);
      if (value != null && request.isAnonymous()) {
        throw new ServiceError(
            400, "InvalidRequest", "Only a signed request takes " + parameter + ".");
      }
      if (value != null) {
        response =
            response.with(ObjectHeaders.spelling(name), ObjectHeaders.value(parameter, value));
      }
    }
    if (!Tags.of(object).isEmpty()) {
      response = response.with("x-amz-tagging-count", Integer.toString(Tags.of(object).size()));
    }
    return response;
  }

  /** An object that was uploaded in one piece is its own first part. */
  private static ByteRange part(StoredObject object, int number) {
    List<Long> sizes = object.parts().isEmpty() ? List.of(object.size()) : object.parts();
    if (number > sizes.size()) {
      throw new ServiceError(416, "InvalidPartNumber", "The object has no such part.");
    }
    long offset = sizes.subList(0, number - 1).stream().mapToLong(Long::longValue).sum();
    return new ByteRange(offset, sizes.get(number - 1));
  }
}
