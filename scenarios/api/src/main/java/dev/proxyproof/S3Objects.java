package dev.proxyproof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.embed.StoredObjects;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The objects in a lab's S3, reached without a request, so that nothing is recorded. */
public final class S3Objects {
  private final BinaryOperator<String> presign;
  private final CloudObjects objects;

  S3Objects(StoredObjects store, BinaryOperator<String> presign) {
    this.presign = presign;
    objects = new CloudObjects(store, name -> name);
  }

  /**
   * Stores text as UTF-8, and makes the bucket if there is none.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @param text its content
   * @return this
   */
  public S3Objects put(String bucket, String key, String text) {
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
  public S3Objects put(String bucket, String key, byte[] content) {
    objects.put(bucket, key, content);
    return this;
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
  public S3Objects put(String bucket, String key, Path file) {
    objects.put(bucket, key, file);
    return this;
  }

  /**
   * Removes an object, if it is there.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @return this
   */
  public S3Objects delete(String bucket, String key) {
    objects.delete(bucket, key);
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
    return objects.get(bucket, key);
  }

  /**
   * Lists a bucket.
   *
   * @param bucket the bucket's name
   * @return its keys in S3's order
   */
  public List<String> keys(String bucket) {
    return objects.keys(bucket);
  }

  /**
   * Signs a URL, for a client that has no credentials.
   *
   * @param bucket the bucket's name
   * @param key the object's key
   * @return an https URL under S3's real name that reads the object
   */
  public URI presign(String bucket, String key) {
    return URI.create(presign.apply(bucket, key));
  }
}
