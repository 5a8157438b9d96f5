package dev.proxyproof.internal.state;

import dev.proxyproof.internal.lab.CannotRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** File operations that a lab's secrets and storage need. */
public final class Disk {
  private Disk() {}

  /** Makes a file that only its owner can read, from its first byte on. */
  public static void writeSecret(Path file, String text) throws IOException {
    Files.createFile(file, permissions(file, "rw-------"));
    Files.writeString(file, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
  }

  static Path privateFolder(Path folder) throws IOException {
    return Files.createDirectories(folder, permissions(folder, "rwx------"));
  }

  /** Takes away what others may do, as after a copy that lost the permissions. */
  static void restrict(Path path) throws IOException {
    if (isPosix(path)) {
      String wanted = Files.isDirectory(path) ? "rwx------" : "rw-------";
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(wanted));
    }
  }

  /** Removes a file, or a folder with all that it holds. Links are not followed. */
  static void remove(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          remove(child);
        }
      }
    }
    Files.deleteIfExists(path);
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

  private static FileAttribute<?>[] permissions(Path path, String mode) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
