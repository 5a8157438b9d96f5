package dev.proxyproof.internal.simulator;

import dev.proxyproof.internal.config.BadInput;
import dev.proxyproof.internal.config.Key;
import dev.proxyproof.internal.simulator.wire.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A random key from which tokens are derived, so that none of them has to be remembered. It is made
 * on first use and kept in the lab's storage.
 */
public final class KeptSecret {
  private final Surroundings surroundings;
  private final String name;
  private byte @Nullable [] key;

  /** The file that keeps it. */
  public record Saved(@Key(value = "32 bytes, in hex.", required = true) String key) {
    public Saved {
      if (!key.matches("[0-9a-f]{64}")) {
        throw new BadInput("the key is not 32 bytes in hex");
      }
    }
  }

  /** The name is the file's path in the storage. */
  public KeptSecret(Surroundings surroundings, String name) {
    this.surroundings = surroundings;
    this.name = name;
  }

  /** 32 bytes that depend only on the key and the purpose. */
  public byte[] derive(String purpose) {
    return Digests.hmacSha256(key(), purpose);
  }

  private synchronized byte[] key() {
    if (key == null) {
      Path file = surroundings.folder().get().resolve(name);
      key =
          Files.exists(file)
              ? HexFormat.of().parseHex(StateFiles.readRecord(file, Saved.class).key())
              : newKey(file);
    }
    return key;
  }

  private static byte[] newKey(Path file) {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    try {
      StateFiles.writeRecord(file, "key", Digests.hex(key));
    } catch (IOException e) {
      throw new UncheckedIOException(file + " cannot be written; free some space there", e);
    }
    return key;
  }
}
