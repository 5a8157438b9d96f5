package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.Surroundings;
import dev.proxyproof.internal.simulator.iam.Iam;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class S3Service implements Service {
  public S3Service(S3Settings settings, String region, Iam iam, Surroundings surroundings) {}

  @Override
  public String name() {
    return "s3";
  }

  @Override
  public boolean serves(Endpoint target) {
    return false;
  }

  @Override
  public Response handle(Request request) {
    return Response.of(501);
  }

  /** An https URL that reads the object. */
  public String presign(String bucket, String key) {
    return "https://" + bucket + ".s3.amazonaws.com/" + key;
  }

  /** Stores an object, and makes its bucket when there is none. */
  public void put(String bucket, String key, InputStream content) throws IOException {}

  /** An object's content, or null. */
  public @Nullable Body get(String bucket, String key) throws IOException {
    return null;
  }

  /** Whether there was such an object. */
  public boolean delete(String bucket, String key) throws IOException {
    return false;
  }

  public List<String> keys(String bucket) throws IOException {
    return List.of();
  }
}
