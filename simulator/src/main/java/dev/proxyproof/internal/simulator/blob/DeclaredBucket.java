package dev.proxyproof.internal.simulator.blob;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bucket, or a container, as a scenario gives it. */
public interface DeclaredBucket {
  /** Whether anyone may read and list it. */
  boolean isPublic();

  Map<String, ObjectSettings> objects();

  /** Null for the cloud's. */
  default @Nullable String region() {
    return null;
  }
}
