package dev.proxyproof.internal.simulator.replay;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.FolderLock;
import dev.proxyproof.internal.base.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * The folder that a recording goes into. New bodies wait in a folder of their own, so a recording
 * that is there stays whole until the new index takes its place in one step.
 */
final class RecordingFolder implements Closeable {
  private static final String PENDING = ".pending";

  private final Path folder;
  private final Path pending;
  private final FolderLock lock;
  private final boolean holdsWhole;

  private RecordingFolder(Path folder, FolderLock lock) {
    this.folder = folder;
    this.lock = lock;
    pending = folder.resolve(PENDING);
    holdsWhole = Files.exists(folder.resolve(RecordingIndex.FILE)) && !isCutShort();
  }

  static RecordingFolder open(Path folder) throws IOException {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new BadInput("--record: " + folder + " is a file; name a folder");
    }
    Files.createDirectories(folder);
    if (!Files.exists(folder.resolve(RecordingIndex.FILE))
        && PrivateFiles.children(folder.toRealPath()).stream()
            .anyMatch(each -> !String.valueOf(each.getFileName()).startsWith("."))) {
      throw new BadInput(
          "--record: "
              + folder
              + " holds other files, and no recording; name a new or empty folder");
    }
    FolderLock lock = FolderLock.tryAcquire(folder);
    if (lock == null) {
      throw new BadInput(
          "--record: another run is writing to "
              + folder
              + "; wait for it, or name another folder");
    }
    RecordingFolder opened = new RecordingFolder(folder, lock);
    try {
      PrivateFiles.remove(opened.pending);
      Files.createDirectory(opened.pending);
      // Git's core.autocrlf would change the bodies, and so break their hashes.
      Path attributes = folder.resolve(".gitattributes");
      if (Files.notExists(attributes, LinkOption.NOFOLLOW_LINKS)) {
        Files.writeString(attributes, "* -text\n");
      }
      if (!Files.exists(folder.resolve(RecordingIndex.FILE))) {
        opened.save(RecordingIndex.of(List.of(), "its run never got to its end"));
      }
      return opened;
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  /** One that cannot be read may be a newer version's, or may need only a small repair. */
  private boolean isCutShort() {
    try {
      return !RecordingIndex.read(folder).complete();
    } catch (BadInput e) {
      return false;
    }
  }

  /** A name for a body whose hash is not yet known. */
  Path draft() {
    return pending.resolve(UUID.randomUUID().toString());
  }

  void keep(Path draft, String hash) throws IOException {
    Files.move(draft, pending.resolve(hash), StandardCopyOption.REPLACE_EXISTING);
  }

  /** False means that the index is cut short, and that the recording which was there stays. */
  boolean save(RecordingIndex index) throws IOException {
    if (holdsWhole && !index.complete()) {
      return false;
    }
    Set<String> hashes = index.bodies();
    Path bodies = Files.createDirectories(folder.resolve(RecordingIndex.BODIES));
    for (String hash : hashes) {
      Files.move(pending.resolve(hash), bodies.resolve(hash), StandardCopyOption.ATOMIC_MOVE);
    }
    Path draft = Files.write(draft(), index.bytes());
    Files.move(draft, folder.resolve(RecordingIndex.FILE), StandardCopyOption.ATOMIC_MOVE);
    for (Path body : PrivateFiles.children(bodies)) {
      String name = String.valueOf(body.getFileName());
      if (name.matches(RecordedExchange.SHA256) && !hashes.contains(name)) {
        Files.delete(body);
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      PrivateFiles.remove(pending);
    }
  }
}
