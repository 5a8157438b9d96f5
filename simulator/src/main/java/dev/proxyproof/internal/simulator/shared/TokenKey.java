package dev.proxyproof.internal.simulator.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.RecordFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A random key from which tokens are derived, so that none of them has to be remembered. It is kept
 * in the lab's storage, and so outlives a restart. Empty storage gets the same key throughout a
 * JVM's life, because a client that outlives a reset of the lab still holds its tokens.
 */
public final class TokenKey {
  /** A class of its own, so that starting a lab needs no random numbers. */
  private static final class ThisJvm {
    static final byte[] SEED = UUID.randomUUID().toString().getBytes(UTF_8);
  }

  private final SimulatorContext context;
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
  public TokenKey(SimulatorContext context, String name) {
    this.context = context;
    this.name = name;
  }

  /** 32 bytes that depend only on the key and the purpose. */
  public byte[] derive(String purpose) {
    return Digests.hmacSha256(key(), purpose);
  }

  private synchronized byte[] key() {
    if (key == null) {
      Path file = context.folder().get().resolve(name);
      key =
          Files.exists(file)
              ? HexFormat.of().parseHex(RecordFiles.read(file, Saved.class).key())
              : newKey(file);
    }
    return key;
  }

  private byte[] newKey(Path file) {
    byte[] made = Digests.hmacSha256(ThisJvm.SEED, name);
    try {
      RecordFiles.write(file, new Saved(Digests.hex(made)));
    } catch (IOException e) {
      throw new UncheckedIOException(file + " cannot be written; free some space there", e);
    }
    return made;
  }
}
