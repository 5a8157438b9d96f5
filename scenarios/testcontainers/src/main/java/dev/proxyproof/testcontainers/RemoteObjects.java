package dev.proxyproof.testcontainers;

import dev.proxyproof.internal.embed.StoredObjects;
import dev.proxyproof.internal.serve.control.ControlClient;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The S3 of a lab in a container. */
record RemoteObjects(Supplier<ControlClient> control) implements StoredObjects {
  @Override
  public void put(String bucket, String key, Source content) throws IOException {
    try (InputStream bytes = content.open()) {
      control.get().putObject(bucket, key, bytes);
    }
  }

  @Override
  public void delete(String bucket, String key) {
    control.get().deleteObject(bucket, key);
  }

  @Override
  public byte @Nullable [] get(String bucket, String key) {
    return control.get().getObject(bucket, key);
  }

  @Override
  public List<String> keys(String bucket) {
    return control.get().objectKeys(bucket);
  }
}
