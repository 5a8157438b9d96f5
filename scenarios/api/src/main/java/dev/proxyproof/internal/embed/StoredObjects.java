package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.lab.Simulators;
import dev.proxyproof.internal.simulator.blob.StoreService;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of a lab's object stores, whether the lab is in this JVM or in a container. */
public interface StoredObjects {
  /** An object's content, which may be read more than once. */
  @FunctionalInterface
  interface Source {
    InputStream open() throws IOException;
  }

  void put(String bucket, String key, Source content) throws IOException;

  void delete(String bucket, String key);

  byte @Nullable [] get(String bucket, String key) throws IOException, InterruptedException;

  List<String> keys(String bucket) throws IOException;

  /** A store of a lab in this JVM. */
  record Embedded(Supplier<EmbeddedLab> lab, Function<Simulators, StoreService> store)
      implements StoredObjects {
    @Override
    public void put(String bucket, String key, Source content) {
      lab.get()
          .seed(
              all -> {
                try (InputStream bytes = content.open()) {
                  store.apply(all).put(bucket, key, bytes);
                }
              });
    }

    @Override
    public void delete(String bucket, String key) {
      lab.get().seed(all -> store.apply(all).delete(bucket, key));
    }

    @Override
    public byte @Nullable [] get(String bucket, String key)
        throws IOException, InterruptedException {
      Body body = service().get(bucket, key);
      return body == null ? null : body.bytes();
    }

    @Override
    public List<String> keys(String bucket) throws IOException {
      return service().keys(bucket);
    }

    private StoreService service() {
      return store.apply(lab.get().core().simulators());
    }
  }
}
