package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.simulator.shared.NamedService;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cloud's object store, with methods that let the lab reach its buckets without HTTP. */
public abstract class StoreService extends NamedService {
  protected final BucketStore store;

  protected StoreService(String name, BucketStore store) {
    super(name);
    this.store = store;
  }

  /** Throws {@link BadInput} for a name that the cloud refuses. Others are safe as folder names. */
  protected abstract void checkBucketName(String bucket);

  /** Reads the kept state now, so that a damaged file is a {@link BadInput} before any request. */
  public void load() throws IOException {
    store.load();
  }

  /** Stores an object. When there is no such bucket, it makes a private one. */
  public final void put(String bucket, String key, InputStream content) throws IOException {
    checkNames(bucket, key);
    try (IncomingObject incoming = store.receive(null)) {
      incoming.add(content, Long.MAX_VALUE);
      incoming.finish();
      synchronized (store) {
        store.create(bucket, null, false);
        store.require(bucket).put(incoming.object(key, store.now(), Map.of()));
      }
    }
  }

  /** An object's content as it is now, to be written once, or null. */
  public final @Nullable Body get(String bucket, String key) throws IOException {
    synchronized (store) {
      try {
        Bucket found = store.find(bucket);
        StoredObject object = found == null ? null : found.objects().find(key);
        return object == null ? null : object.blob().body(object.blob().whole());
      } catch (ServiceError e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }

  /** Whether there was such an object. */
  public final boolean delete(String bucket, String key) throws IOException {
    synchronized (store) {
      Bucket found = store.find(bucket);
      return found != null && found.objects().remove(key);
    }
  }

  /** In the order of listings. A bucket that does not exist has none. */
  public final List<String> keys(String bucket) throws IOException {
    synchronized (store) {
      Bucket found = store.find(bucket);
      return found == null ? List.of() : List.copyOf(found.objects().keys());
    }
  }

  protected final void checkNames(String bucket, String key) {
    checkBucketName(bucket);
    if (!ObjectKeys.isKey(key)) {
      throw new BadInput(ObjectKeys.BAD_KEY);
    }
  }
}
