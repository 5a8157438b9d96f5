package dev.proxyproof.internal.simulator.s3;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks into the store's folders, which exist only once something was written there. */
final class Folders {
  private Folders() {}

  static List<Path> children(Path folder) throws IOException {
    if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    }
  }

  static void remove(Path path) throws IOException {
    for (Path child : children(path)) {
      remove(child);
    }
    Files.deleteIfExists(path);
  }
}
