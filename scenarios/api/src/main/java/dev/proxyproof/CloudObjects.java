package dev.proxyproof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.embed.EmbeddedLab;
import dev.proxyproof.internal.embed.StoredObjects;
import dev.proxyproof.internal.simulator.cloud.azure.storage.AzureBlobService;
import dev.proxyproof.internal.simulator.cloud.common.StorageAccount;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The objects in a lab's Cloud Storage, or the blobs of one Azure storage account, whose containers
 * are the buckets here. They are reached without a request, so nothing is recorded.
 */
public final class CloudObjects {
  private final StoredObjects store;

  /** Gives a bucket's name in the store. */
  private final UnaryOperator<String> stored;

  CloudObjects(StoredObjects store, UnaryOperator<String> stored) {
    this.store = store;
    this.stored = stored;
  }

  static CloudObjects ofAzure(Supplier<EmbeddedLab> lab, String account) {
    if (!StorageAccount.isName(account)) {
      throw new BadInput(StorageAccount.BAD_NAME);
    }
    return new CloudObjects(
        new StoredObjects.Embedded(lab, all -> all.clouds().azureBlobs()),
        name -> AzureBlobService.bucket(account, name));
  }

  static CloudObjects ofGoogle(Supplier<EmbeddedLab> lab) {
    return new CloudObjects(
        new StoredObjects.Embedded(lab, all -> all.clouds().cloudStorage()), name -> name);
  }

  /**
   * Stores text as UTF-8, and makes the bucket if there is none.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @param text its content
   * @return this
   */
  public CloudObjects put(String bucket, String key, String text) {
    return put(bucket, key, text.getBytes(UTF_8));
  }

  /**
   * Stores bytes, and makes the bucket if there is none.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @param content its content, which is copied
   * @return this
   */
  public CloudObjects put(String bucket, String key, byte[] content) {
    byte[] copy = content.clone();
    return store(bucket, key, () -> new ByteArrayInputStream(copy));
  }

  /**
   * Stores a file's content without holding it in memory, and makes the bucket if there is none.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @param file its content
   * @return this
   * @throws UncheckedIOException if the file cannot be read
   */
  public CloudObjects put(String bucket, String key, Path file) {
    return store(bucket, key, () -> Files.newInputStream(file));
  }

  private CloudObjects store(String bucket, String key, StoredObjects.Source content) {
    try {
      store.put(stored.apply(bucket), key, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  /**
   * Removes an object, if it is there.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @return this
   */
  public CloudObjects delete(String bucket, String key) {
    store.delete(stored.apply(bucket), key);
    return this;
  }

  /**
   * Reads an object, such as one that the code under test has uploaded.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @return its content, or nothing if there is no such object
   */
  public Optional<byte[]> get(String bucket, String key) {
    try {
      return Optional.ofNullable(store.get(stored.apply(bucket), key));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while reading " + bucket + "/" + key, e);
    }
  }

  /**
   * Lists a bucket.
   *
   * @param bucket the bucket's name
   * @return its keys in the order of a listing
   */
  public List<String> keys(String bucket) {
    try {
      return List.copyOf(store.keys(stored.apply(bucket)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
