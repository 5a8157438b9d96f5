package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.RecordFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A multipart upload in progress. It exists while its record does. */
public record MultipartUpload(String id, Path folder, Saved saved, ObjectFolder parts) {
  private static final String RECORD = "upload.json";

  /** An upload's record. */
  public record Saved(
      @Key(value = "The object's key.", required = true) String key,
      @Key("Milliseconds since the epoch.") long initiated,
      @Key("The object's headers, and the checksum that was chosen.")
          Map<String, String> headers) {}

  static MultipartUpload create(Path uploads, Saved saved) throws IOException {
    // Ids sort by their time, as the listing of uploads needs.
    Path folder = uploads.resolve(Long.toHexString(saved.initiated()) + "-" + UUID.randomUUID());
    RecordFiles.write(folder.resolve(RECORD), saved);
    return at(folder, saved);
  }

  /** Reads an upload's folder, or removes it and gives null when it has no record. */
  static @Nullable MultipartUpload restore(Path folder) throws IOException {
    if (!Files.exists(folder.resolve(RECORD))) {
      PrivateFiles.remove(folder);
      return null;
    }
    return at(folder, RecordFiles.read(folder.resolve(RECORD), Saved.class));
  }

  private static MultipartUpload at(Path folder, Saved saved) throws IOException {
    String id = String.valueOf(folder.getFileName());
    return new MultipartUpload(
        id, folder, saved, new ObjectFolder(folder.resolve("parts"), Map.of()));
  }

  /** Padded, so that parts sort by number. */
  public static String partKey(int number) {
    return String.format(Locale.ROOT, "%05d", number);
  }

  public String key() {
    return saved.key();
  }

  void remove() throws IOException {
    Files.deleteIfExists(folder.resolve(RECORD));
    PrivateFiles.remove(folder);
  }
}
