package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A file that an index names by its hash.
 *
 * @param algorithm as the JDK names it
 */
public record HashedFile(Path path, long size, String algorithm, String hex) {
  /** A scenario is bound again for each case and each change, and its files may be large. */
  private static final Map<HashedFile, FileTime> VERIFIED = new ConcurrentHashMap<>();

  /**
   * Throws {@link BadInput}, which ends with the advice, unless the file is what its index says.
   */
  public void verify(String advice) {
    String problem;
    try {
      problem = mismatch();
    } catch (NoSuchFileException e) {
      problem = "is missing";
    } catch (IOException e) {
      problem = "cannot be read (" + e + ")";
    }
    if (problem != null) {
      throw new BadInput(path + " " + problem + "; " + advice);
    }
  }

  private @Nullable String mismatch() throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    if (!file.isRegularFile()) {
      return "is not a regular file";
    }
    if (file.size() != size) {
      return "has " + file.size() + " bytes, and should have " + size;
    }
    if (!file.lastModifiedTime().equals(VERIFIED.get(this))) {
      MessageDigest digest = Digests.named(algorithm);
      Files.copy(path, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      if (!Digests.hex(digest.digest()).equals(hex)) {
        return "does not have the hash that it is named after";
      }
      VERIFIED.put(this, file.lastModifiedTime());
    }
    return null;
  }
}
