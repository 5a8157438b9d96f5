package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.ByteRange;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The object that a copy reads, opened. */
record CopySource(String bucket, StoredObject object, InputStream in) implements AutoCloseable {
  static final String HEADER = "x-amz-copy-source";

  static CopySource open(BucketStore store, S3Request request) throws IOException {
    String[] url = Objects.requireNonNull(request.header(HEADER)).split("\\?versionId=", 2);
    String[] name = SigV4.decodePath(url[0]).replaceFirst("^/", "").split("/", 2);
    if (name.length < 2 || name[1].isEmpty()) {
      throw S3Request.invalid(HEADER, "must read BUCKET/KEY");
    }
    S3Request.checkVersion(url.length > 1 ? url[1] : null);
    return store.in(
        name[0],
        bucket -> {
          StoredObject object = Reads.require(bucket, name[1]);
          if (Preconditions.isUnchanged(request, HEADER + "-", object)) {
            throw Preconditions.failed(HEADER + "-If-None-Match or -If-Modified-Since");
          }
          return new CopySource(name[0], object, object.blob().open());
        });
  }

  void copy(ByteRange range, IncomingObject to) throws IOException {
    if (range.length() > BucketStore.MAX_PUT) {
      throw new ServiceError(400, "InvalidRequest", "One request copies at most 5 GiB.");
    }
    in.skipNBytes(range.offset());
    to.add(in, range.length());
    to.finish();
  }

  static Response result(String element, StoredObject copy) {
    Xml result =
        new Xml(element)
            .add("LastModified", Times.isoMillis(copy.modified()))
            .add("ETag", copy.etag());
    return S3Xml.ok(Checksum.report(copy, result));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
