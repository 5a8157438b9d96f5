package dev.proxyproof.internal.simulator.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.RecordFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a bucket, or the parts of an upload, in one folder. Each has a data file with a
 * random name and a record named by its key's hash, so no key ever becomes a path. Renaming the
 * record into place is what stores an object. The {@link BucketStore}'s lock guards it.
 */
public final class ObjectFolder {
  private static final String DATA = "[0-9a-f-]{36}\\.data";

  private final Path folder;
  private final Set<String> declaredKeys;
  private final NavigableMap<String, Slot> slots = new TreeMap<>(ObjectKeys::compare);

  /** A stored object, or one that the scenario declares. */
  interface Slot {
    StoredObject object() throws IOException;
  }

  /**
   * An object's record. One without data adds its headers to an object of the scenario, or hides
   * that object when it has none.
   */
  public record Saved(
      @Key(value = "The object's key.", required = true) String key,
      @Key("The data file.") @Nullable String data,
      @Key("Its length.") long size,
      @Key(value = "The ETag.", otherwise = "none") String etag,
      @Key("Seconds since the epoch.") long modified,
      @Key("Headers by lower-case name.") Map<String, String> headers,
      @Key("The size of each part.") List<Long> parts) {
    public Saved {
      if (data != null && !data.matches(DATA)) {
        throw BadInput.under("data", "this is not the name of a data file");
      }
    }

    private StoredObject object(Path file) {
      return new StoredObject(
          key, new Blob(file, size), etag, Instant.ofEpochSecond(modified), headers, parts);
    }
  }

  /** Reads the folder over the scenario's objects, and removes what a killed lab left half done. */
  ObjectFolder(Path folder, Map<String, DeclaredObject> declared) throws IOException {
    this.folder = folder;
    declaredKeys = declared.keySet();
    slots.putAll(declared);
    Set<Path> unclaimed = new HashSet<>(PrivateFiles.children(folder));
    for (Path file : List.copyOf(unclaimed)) {
      if (file.toString().endsWith(".json")) {
        unclaimed.remove(restore(file));
      }
    }
    for (Path file : unclaimed) {
      if (file.toString().endsWith(".data") || file.toString().endsWith(".tmp")) {
        Files.delete(file);
      }
    }
  }

  static String newDataName() {
    return UUID.randomUUID() + ".data";
  }

  public @Nullable StoredObject find(String key) throws IOException {
    Slot slot = slots.get(key);
    return slot == null ? null : slot.object();
  }

  public NavigableSet<String> keys() {
    return Collections.unmodifiableNavigableSet(slots.navigableKeySet());
  }

  /** Takes in an object whose data is still in the incoming folder. */
  public void put(StoredObject object) throws IOException {
    Path data = PrivateFiles.folder(folder).resolve(newDataName());
    Files.move(object.blob().file(), data, StandardCopyOption.ATOMIC_MOVE);
    discard(slots.put(object.key(), save(object, data, object.headers())));
  }

  /** Sets one header of an object that exists. Its bytes and its time stay as they are. */
  public void setHeader(String key, String name, String value) throws IOException {
    Slot slot = Objects.requireNonNull(slots.get(key));
    if (slot instanceof DeclaredObject declared) {
      Map<String, String> added = declared.add(Map.of(name, value));
      RecordFiles.write(recordOf(key), new Saved(key, null, 0, "none", 0, added, List.of()));
    } else {
      StoredObject object = slot.object();
      Map<String, String> headers = new LinkedHashMap<>(object.headers());
      headers.put(name, value);
      slots.put(key, save(object, object.blob().file(), headers));
    }
  }

  private StoredObject save(StoredObject object, Path data, Map<String, String> headers)
      throws IOException {
    Saved saved =
        new Saved(
            object.key(),
            String.valueOf(data.getFileName()),
            object.size(),
            object.etag(),
            object.modified().getEpochSecond(),
            headers,
            object.parts());
    RecordFiles.write(recordOf(object.key()), saved);
    return saved.object(data);
  }

  public boolean remove(String key) throws IOException {
    if (!slots.containsKey(key)) {
      return false;
    }
    if (declaredKeys.contains(key)) {
      RecordFiles.write(recordOf(key), new Saved(key, null, 0, "none", 0, Map.of(), List.of()));
    } else {
      Files.deleteIfExists(recordOf(key));
    }
    discard(slots.remove(key));
    return true;
  }

  public void clear() throws IOException {
    for (String key : List.copyOf(slots.keySet())) {
      remove(key);
    }
  }

  /** Enters a record in the index, and gives the data file that it claims, if any. */
  private @Nullable Path restore(Path record) throws IOException {
    Saved saved = RecordFiles.read(record, Saved.class);
    if (saved.data() == null) {
      if (saved.headers().isEmpty()) {
        slots.remove(saved.key());
      } else if (slots.get(saved.key()) instanceof DeclaredObject declared) {
        declared.add(saved.headers());
      }
      return null;
    }
    Path data = folder.resolve(saved.data());
    if (!Files.isRegularFile(data) || Files.size(data) != saved.size()) {
      throw new BadInput(
          SourceLocation.named(record.toString()),
          "its data file is missing or has another size. Remove this record to drop the object");
    }
    slots.put(saved.key(), saved.object(data));
    return data;
  }

  private Path recordOf(String key) {
    return folder.resolve(Digests.sha256Hex(key.getBytes(UTF_8)) + ".json");
  }

  /** A {@link DeclaredObject}'s file is the user's, and stays. */
  private static void discard(@Nullable Slot old) throws IOException {
    if (old instanceof StoredObject object) {
      Files.deleteIfExists(object.blob().file());
    }
  }
}
