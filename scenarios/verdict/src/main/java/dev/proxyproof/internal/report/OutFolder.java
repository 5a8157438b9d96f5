package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.FolderLock;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.RecordedCases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The folder that {@code --out} names, and the folders of its cases, held by one command at a time.
 */
public final class OutFolder implements AutoCloseable {
  private final Path path;
  private final Closer closer = new Closer();

  /** As real paths, since one process must not lock a folder twice. */
  private final Set<Path> held = new HashSet<>();

  /** Another command has one of the folders. */
  private static final class InUse extends CannotRun {
    private static final long serialVersionUID = 1;

    InUse(Path folder) {
      super(
          "another proxyproof is writing to "
              + folder
              + "; wait for it to end, or give this one another --out");
    }
  }

  private OutFolder(Path path) {
    this.path = path;
  }

  /** Makes the folder if need be, and locks it. It changes no file in it. */
  public static OutFolder lock(Path path) {
    OutFolder folder = new OutFolder(path);
    try {
      folder.hold(path, !Files.exists(path));
      return folder;
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** For a command that did not start: removes earlier verdicts, and leaves the journals. */
  public static void withdrawVerdicts(Path path) {
    ifFree(
        path,
        folder -> {
          folder.holdCases(List.of()).forEach(Outputs::removeReports);
          Outputs.removeReports(path);
        });
  }

  /** Does nothing if there is no such folder, or another command has it. */
  static void ifFree(Path path, Consumer<OutFolder> action) {
    if (Files.isDirectory(path)) {
      try (OutFolder folder = lock(path)) {
        action.accept(folder);
      } catch (InUse e) {
        // Its files are that command's to replace.
      }
    }
  }

  public Path path() {
    return path;
  }

  /**
   * Locks the folders of earlier cases and of these, and only then removes our files from them and
   * from this one.
   */
  public void clear(List<String> cases) {
    holdCases(cases).forEach(Outputs::clear);
    Outputs.clear(path);
  }

  private List<Path> holdCases(List<String> cases) {
    List<Path> folders = new ArrayList<>(cases.stream().map(path::resolve).toList());
    try (Stream<Path> children = Files.list(path)) {
      children.filter(OutFolder::isCaseFolder).forEach(folders::add);
    } catch (IOException e) {
      throw Outputs.unusable(path, e);
    }
    folders.forEach(folder -> hold(folder, !Files.isSymbolicLink(folder)));
    return folders;
  }

  /** Its own files must say that it is the case that it is named after. Any other is not ours. */
  private static boolean isCaseFolder(Path folder) {
    String name = String.valueOf(folder.getFileName());
    return name.equals(RecordedCases.inVerdict(folder))
        || (JournalFiles.first(folder.resolve(Outputs.JOURNAL)) instanceof Entry.Start start
            && name.equals(start.caseName()));
  }

  private void hold(Path folder, boolean removeIfLeftEmpty) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (!held.add(folder.toRealPath())) {
        return;
      }
      FolderLock lock = FolderLock.tryAcquire(folder);
      if (lock == null) {
        throw new InUse(folder);
      }
      if (removeIfLeftEmpty) {
        closer.add(() -> folder.toFile().delete());
      }
      closer.add(lock);
    } catch (IOException e) {
      throw Outputs.unusable(folder, e);
    }
  }

  @Override
  public void close() {
    closer.closeQuietly();
  }
}
