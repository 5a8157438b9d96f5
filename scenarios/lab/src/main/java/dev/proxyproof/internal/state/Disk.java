package dev.proxyproof.internal.state;

import dev.proxyproof.internal.lab.CannotRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** File operations that a lab's secrets and storage need. */
public final class Disk {
  private Disk() {}

  /** Takes away what others may do, as after a copy that lost the permissions. */
  static void restrict(Path path) throws IOException {
    if (isPosix(path)) {
      String wanted = Files.isDirectory(path) ? "rwx------" : "rw-------";
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(wanted));
    }
  }

  /** Names a failed write with its remedy. */
  public static CannotRun unwritable(Path place, Exception problem) {
    Throwable cause = problem instanceof UncheckedIOException ? problem.getCause() : problem;
    String reason =
        cause instanceof FileSystemException system && system.getReason() == null
            ? String.valueOf(cause)
            : Objects.requireNonNullElse(cause, problem).getMessage();
    return new CannotRun(
        place
            + " cannot be written ("
            + reason
            + "); free some space there, or choose a folder that this user can write to",
        problem);
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
