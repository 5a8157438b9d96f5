package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.RecordFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bucket and what is in it. The {@link BucketStore}'s lock guards its contents. */
public final class Bucket {
  static final String RECORD = "bucket.json";
  private static final String CONFIGURATION = "configuration";

  private final Path folder;
  private final Saved saved;
  private final Supplier<String> cloudRegion;
  private final ObjectFolder objects;
  private final Map<String, MultipartUpload> uploads = new HashMap<>();
  private boolean recorded;

  /** A bucket's record. */
  public record Saved(
      @Key("Its region. Without one, it is in the cloud's.") @Nullable String region,
      @Key("Whether anyone may read it.") boolean publicRead,
      @Key("Seconds since the epoch.") long created,
      @Key("It was deleted, although the scenario may give it.") boolean deleted) {}

  Bucket(
      Path folder, Saved saved, Map<String, DeclaredObject> declared, Supplier<String> cloudRegion)
      throws IOException {
    this.folder = folder;
    this.saved = saved;
    this.cloudRegion = cloudRegion;
    objects = new ObjectFolder(folder.resolve("objects"), declared);
    for (Path child : PrivateFiles.children(folder.resolve("uploads"))) {
      MultipartUpload upload = MultipartUpload.restore(child);
      if (upload != null) {
        uploads.put(upload.id(), upload);
      }
    }
  }

  public String name() {
    return String.valueOf(folder.getFileName());
  }

  public String region() {
    return Objects.requireNonNullElseGet(saved.region(), cloudRegion);
  }

  public boolean isPublic() {
    return saved.publicRead();
  }

  public Instant created() {
    return Instant.ofEpochSecond(saved.created());
  }

  public ObjectFolder objects() {
    return objects;
  }

  public Collection<MultipartUpload> uploads() {
    return uploads.values();
  }

  public void put(StoredObject object) throws IOException {
    record();
    objects.put(object);
  }

  public MultipartUpload begin(MultipartUpload.Saved details) throws IOException {
    record();
    MultipartUpload upload = MultipartUpload.create(folder.resolve("uploads"), details);
    uploads.put(upload.id(), upload);
    return upload;
  }

  /** Null when there is no such upload of this key. */
  public @Nullable MultipartUpload upload(@Nullable String id, String key) {
    MultipartUpload upload = uploads.get(id);
    return upload != null && upload.key().equals(key) ? upload : null;
  }

  /** The object that this upload became, or null when it is unfinished or was replaced since. */
  public @Nullable StoredObject completed(String uploadId, String key) throws IOException {
    StoredObject object = objects.find(key);
    return object != null && uploadId.equals(object.headers().get(StoredObject.UPLOAD_ID))
        ? object
        : null;
  }

  /** A document that a client has set on the bucket, such as its policy. */
  public byte @Nullable [] configuration(String name) throws IOException {
    Path file = folder.resolve(CONFIGURATION).resolve(name);
    return Files.exists(file) ? Files.readAllBytes(file) : null;
  }

  /** Sets such a document, or removes it for null. */
  public void configure(String name, byte @Nullable [] document) throws IOException {
    Path file = folder.resolve(CONFIGURATION).resolve(name);
    record();
    if (document == null) {
      Files.deleteIfExists(file);
    } else {
      PrivateFiles.write(file, document);
    }
  }

  public void end(MultipartUpload upload) throws IOException {
    upload.remove();
    uploads.remove(upload.id());
  }

  /**
   * Writes {@code bucket.json}. For a bucket that the scenario declares, that waits for a write.
   */
  void record() throws IOException {
    if (!recorded) {
      write(false);
      recorded = true;
    }
  }

  /** Removes an empty bucket. One that the scenario gives leaves a record that hides it. */
  void remove(boolean inScenario) throws IOException {
    write(true);
    PrivateFiles.remove(folder.resolve(CONFIGURATION));
    PrivateFiles.remove(inScenario ? folder.resolve("uploads") : folder);
  }

  private void write(boolean deleted) throws IOException {
    RecordFiles.write(
        folder.resolve(RECORD), new Saved(saved.region(), isPublic(), saved.created(), deleted));
  }
}
