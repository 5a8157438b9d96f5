package dev.proxyproof.internal.base;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other processes from writing into a folder. The system releases it when its holder dies, so
 * a lock file that a killed run left stops nobody.
 */
public final class FolderLock implements Closeable {
  private static final String FILE = ".proxyproof.lock";

  private final Path file;
  private final FileChannel channel;

  private FolderLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Null when another process has the folder. */
  public static @Nullable FolderLock tryAcquire(Path folder) throws IOException {
    Path file = folder.resolve(FILE);
    FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
    boolean held = false;
    FileChannel channel = null;
    try {
      // A holder removes the file as it leaves, and a lock on a removed file keeps nobody out.
      Object identity = identity(file);
      channel = FileChannel.open(file, StandardOpenOption.WRITE);
      held = channel.tryLock() != null && Objects.equals(identity, identity(file));
      return held ? new FolderLock(file, channel) : null;
    } catch (NoSuchFileException | OverlappingFileLockException e) {
      return null;
    } finally {
      if (channel != null && !held) {
        channel.close();
      }
    }
  }

  private static @Nullable Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(file);
    }
  }
}
