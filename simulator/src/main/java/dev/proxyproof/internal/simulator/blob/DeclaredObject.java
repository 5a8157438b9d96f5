package dev.proxyproof.internal.simulator.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An object that the scenario gives. It is read on first use, and never copied to the store. */
final class DeclaredObject implements ObjectFolder.Slot {
  /** Hashing more than this would keep the first reader waiting for seconds. */
  private static final long LARGEST_HASHED = 128L << 20;

  /** Well within the life of the presigned URLs that a template may hold. */
  private static final Duration TEMPLATE_LIFE = Duration.ofDays(1);

  private final String key;
  private final Content content;

  /** A copy reads them outside the store's lock. */
  private final Map<String, String> headers = new ConcurrentSkipListMap<>();

  private final Map<String, String> added = new LinkedHashMap<>();
  private final SimulatorContext context;
  private final Supplier<String> cloudRegion;
  private @Nullable StoredObject loaded;

  /** Stands for what {@link #loaded} was made from. When it changes, the object is made again. */
  private String loadedStamp = "";

  DeclaredObject(
      String key, ObjectSettings settings, SimulatorContext context, Supplier<String> cloudRegion) {
    this.key = key;
    this.content = settings.content();
    this.context = context;
    this.cloudRegion = cloudRegion;
    settings.headers().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
  }

  /** Takes headers that a client has set, and gives all such headers so far. */
  Map<String, String> add(Map<String, String> more) {
    added.putAll(more);
    headers.putAll(more);
    return added;
  }

  @Override
  public StoredObject object() throws IOException {
    Path file = content.file();
    if (file != null) {
      return fromFile(file);
    }
    Instant now = context.clock().instant();
    boolean template = content.template() != null || content.templateText() != null;
    // Placeholders depend on the region and on the proxy's URL, and a run can change both.
    String stamp = template ? cloudRegion.get() + " " + context.expand().apply("${proxy.url}") : "";
    if (loaded == null
        || !stamp.equals(loadedStamp)
        || (template && now.isAfter(loaded.modified().plus(TEMPLATE_LIFE)))) {
      byte[] bytes = content.bytes(context.expand());
      String etag = StoredObject.etag(Digests.named("MD5").digest(bytes));
      loaded = new StoredObject(key, new Blob(bytes), etag, now, headers, List.of());
      loadedStamp = stamp;
    }
    return loaded;
  }

  private StoredObject fromFile(Path file) throws IOException {
    if (!Files.isReadable(file)) {
      throw new ServiceError(
          500,
          "InternalError",
          "The scenario's file " + file + " is gone or unreadable. Put it back.");
    }
    BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
    String stamp = seen.size() + " " + seen.lastModifiedTime();
    if (loaded == null || !stamp.equals(loadedStamp)) {
      Blob blob = new Blob(file, seen.size());
      String etag =
          seen.size() > LARGEST_HASHED
              ? StoredObject.etag(Digests.named("MD5").digest(stamp.getBytes(UTF_8)), 1)
              : StoredObject.etag(Base64.getDecoder().decode(blob.hashes().md5()));
      Instant modified = seen.lastModifiedTime().toInstant();
      loaded = new StoredObject(key, blob, etag, modified, headers, List.of());
      loadedStamp = stamp;
    }
    return loaded;
  }
}
