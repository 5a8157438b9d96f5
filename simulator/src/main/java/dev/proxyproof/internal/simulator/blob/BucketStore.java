package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.binding.RecordFiles;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The buckets: those of the scenario, overlaid with what clients wrote. One lock guards the index
 * and the file renames. Bodies are read and written outside it.
 */
public final class BucketStore {
  /** The most that one request may carry. */
  public static final long MAX_PUT = 5L << 30;

  private final String folder;
  private final Supplier<Map<String, ? extends DeclaredBucket>> currentSettings;
  private final Function<String, ServiceError> noSuchBucket;
  private final Supplier<String> defaultRegion;
  private final SimulatorContext context;
  private Map<String, ? extends DeclaredBucket> settings = Map.of();
  private volatile @Nullable NavigableMap<String, Bucket> loaded;

  /** Work on a bucket that runs under the store's lock. */
  @FunctionalInterface
  public interface Step<T extends @Nullable Object> {
    T apply(Bucket bucket) throws IOException;
  }

  /** The folder is the store's own, in the lab's storage. */
  public BucketStore(
      String folder,
      Supplier<Map<String, ? extends DeclaredBucket>> settings,
      Supplier<String> defaultRegion,
      Function<String, ServiceError> noSuchBucket,
      SimulatorContext context) {
    this.folder = folder;
    currentSettings = settings;
    this.noSuchBucket = noSuchBucket;
    this.defaultRegion = defaultRegion;
    this.context = context;
  }

  public String defaultRegion() {
    return defaultRegion.get();
  }

  public Instant now() {
    return context.clock().instant();
  }

  /** The buckets that are declared or known to exist. It takes no lock and reads no file. */
  public Stream<String> names() {
    Map<String, Bucket> known = Objects.requireNonNullElse(loaded, Map.of());
    return Stream.concat(currentSettings.get().keySet().stream(), known.keySet().stream());
  }

  public synchronized List<Bucket> all() throws IOException {
    return List.copyOf(buckets().values());
  }

  public synchronized @Nullable Bucket find(String name) throws IOException {
    return buckets().get(name);
  }

  /** Whether the scenario made it public, and not a client. */
  public synchronized boolean isDeclaredPublic(Bucket bucket) {
    DeclaredBucket given = settings.get(bucket.name());
    return given != null && given.isPublic() && bucket.isPublic();
  }

  public synchronized Bucket require(String name) throws IOException {
    Bucket bucket = find(name);
    if (bucket == null) {
      throw noSuchBucket.apply(name);
    }
    return bucket;
  }

  public synchronized <T extends @Nullable Object> T in(String name, Step<T> step)
      throws IOException {
    return step.apply(require(name));
  }

  /** Makes a bucket, unless there is one of that name. Without a region, it follows the cloud's. */
  public synchronized boolean create(String name, @Nullable String region, boolean isPublic)
      throws IOException {
    if (find(name) != null) {
      return false;
    }
    Bucket.Saved saved = new Bucket.Saved(region, isPublic, now().getEpochSecond(), false);
    Bucket bucket = new Bucket(folderOf(name), saved, declared(name), defaultRegion);
    // A deleted bucket of the scenario comes back empty, whatever the scenario has gained since.
    bucket.objects().clear();
    bucket.record();
    buckets().put(name, bucket);
    return true;
  }

  public synchronized void delete(String name) throws IOException {
    Bucket bucket = require(name);
    if (!bucket.objects().keys().isEmpty()) {
      throw new ServiceError(409, "BucketNotEmpty", "The bucket you tried to delete is not empty")
          .with("BucketName", name);
    }
    bucket.remove(settings.containsKey(name));
    buckets().remove(name);
  }

  /** A new file for bytes that are not accepted yet. */
  public IncomingObject receive(IncomingObject.@Nullable Algorithm checksum) throws IOException {
    load();
    return new IncomingObject(
        root().resolve("incoming").resolve(ObjectFolder.newDataName()), checksum);
  }

  /** Takes in all of a stream, which may hold up to 5 GiB. */
  public IncomingObject receiveAll(InputStream in) throws IOException {
    IncomingObject incoming = receive(null);
    try {
      incoming.add(in, MAX_PUT);
      if (in.read() >= 0) {
        throw new ServiceError(413, "RequestBodyTooLarge", "Above 5 GiB, upload in parts.");
      }
      incoming.finish();
      return incoming;
    } catch (IOException | RuntimeException e) {
      incoming.close();
      throw e;
    }
  }

  public synchronized void load() throws IOException {
    buckets();
  }

  private NavigableMap<String, Bucket> buckets() throws IOException {
    if (loaded == null) {
      PrivateFiles.remove(root().resolve("incoming"));
    }
    // A changed install config can imply another bucket.
    Map<String, ? extends DeclaredBucket> previous = settings;
    settings = currentSettings.get();
    if (loaded == null || !Objects.equals(settings, previous)) {
      Set<String> names = new HashSet<>(settings.keySet());
      for (Path child : PrivateFiles.children(root().resolve("buckets"))) {
        names.add(String.valueOf(child.getFileName()));
      }
      NavigableMap<String, Bucket> found = new ConcurrentSkipListMap<>();
      for (String name : names) {
        Bucket.Saved saved = describe(name);
        if (saved != null && !saved.deleted()) {
          found.put(name, new Bucket(folderOf(name), saved, declared(name), defaultRegion));
        }
      }
      loaded = found;
    }
    return loaded;
  }

  /** For a bucket that the scenario declares, its region and access override the saved ones. */
  private Bucket.@Nullable Saved describe(String name) {
    Path record = folderOf(name).resolve(Bucket.RECORD);
    Bucket.Saved saved = Files.exists(record) ? RecordFiles.read(record, Bucket.Saved.class) : null;
    DeclaredBucket given = settings.get(name);
    if (given == null) {
      return saved;
    }
    return new Bucket.Saved(
        given.region(),
        given.isPublic(),
        saved == null ? now().getEpochSecond() : saved.created(),
        saved != null && saved.deleted());
  }

  private Map<String, DeclaredObject> declared(String name) {
    Map<String, DeclaredObject> declared = new HashMap<>();
    DeclaredBucket given = settings.get(name);
    if (given != null) {
      for (Map.Entry<String, ObjectSettings> object : given.objects().entrySet()) {
        declared.put(
            object.getKey(),
            new DeclaredObject(object.getKey(), object.getValue(), context, defaultRegion));
      }
    }
    return declared;
  }

  private Path folderOf(String bucket) {
    return root().resolve("buckets").resolve(bucket);
  }

  private Path root() {
    return context.folder().get().resolve(folder);
  }
}
