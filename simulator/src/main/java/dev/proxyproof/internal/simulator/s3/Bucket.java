package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.config.Key;
import dev.proxyproof.internal.simulator.StateFiles;
import dev.proxyproof.internal.simulator.iam.AwsError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bucket and what is in it. The {@link Store}'s lock guards its contents. */
final class Bucket {
  static final String RECORD = "bucket.json";

  private final Path folder;
  private final Saved saved;
  private final Shelf objects;
  private final Map<String, Upload> uploads = new HashMap<>();
  private boolean recorded;

  /** A bucket's record. */
  public record Saved(
      @Key(value = "Its region.", required = true) String region,
      @Key("Whether anyone may read it.") boolean publicRead,
      @Key("Seconds since the epoch.") long created,
      @Key("It was deleted, although the scenario may give it.") boolean deleted) {}

  Bucket(Path folder, Saved saved, Map<String, Seed> seeds) throws IOException {
    this.folder = folder;
    this.saved = saved;
    objects = new Shelf(folder.resolve("objects"), seeds);
    for (Path child : StateFiles.children(folder.resolve("uploads"))) {
      Upload upload = Upload.restore(child);
      if (upload != null) {
        uploads.put(upload.id(), upload);
      }
    }
  }

  String name() {
    return String.valueOf(folder.getFileName());
  }

  String region() {
    return saved.region();
  }

  boolean isPublic() {
    return saved.publicRead();
  }

  Instant created() {
    return Instant.ofEpochSecond(saved.created());
  }

  Shelf objects() {
    return objects;
  }

  Collection<Upload> uploads() {
    return uploads.values();
  }

  void put(StoredObject object) throws IOException {
    record();
    objects.put(object);
  }

  Upload begin(Upload.Saved details) throws IOException {
    record();
    Upload upload = Upload.create(folder.resolve("uploads"), details);
    uploads.put(upload.id(), upload);
    return upload;
  }

  Upload upload(String key, @Nullable String id) {
    Upload upload = uploads.get(id);
    if (upload == null || !upload.key().equals(key)) {
      throw new AwsError(404, "NoSuchUpload", "The upload is unknown, aborted or completed.")
          .with("UploadId", String.valueOf(id));
    }
    return upload;
  }

  void end(Upload upload) throws IOException {
    upload.remove();
    uploads.remove(upload.id());
  }

  /** A bucket of the scenario gets its record with the first write. */
  void record() throws IOException {
    if (!recorded) {
      write(false);
      recorded = true;
    }
  }

  /** Removes an empty bucket. One that the scenario gives leaves a record that hides it. */
  void remove(boolean inScenario) throws IOException {
    write(true);
    StateFiles.remove(inScenario ? folder.resolve("uploads") : folder);
  }

  private void write(boolean deleted) throws IOException {
    StateFiles.writeRecord(
        folder.resolve(RECORD),
        "region",
        saved.region(),
        "publicRead",
        saved.publicRead(),
        "created",
        saved.created(),
        "deleted",
        deleted);
  }
}
