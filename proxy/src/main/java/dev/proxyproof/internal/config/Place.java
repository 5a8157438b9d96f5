package dev.proxyproof.internal.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a value was written.
 *
 * @param source the file as the user named it
 * @param folder what relative paths in it start from; null where no file may be named
 * @param line from 1, or 0 when the value came from no file
 */
public record Place(String source, @Nullable Path folder, int line) {
  /** For values that come from code or a request. */
  public static Place named(String source) {
    return new Place(source, Path.of(""), 0);
  }

  /** For values from someone who may not read this machine's files. */
  public static Place withoutFiles(String source) {
    return new Place(source, null, 0);
  }

  /** The file that a value at this place names. */
  public Path resolve(String path) {
    if (folder == null) {
      throw new BadInput(this, "files cannot be named here; give the content as text or base64");
    }
    try {
      return folder.resolve(path.strip());
    } catch (InvalidPathException e) {
      throw new BadInput(this, "'" + path + "' is not a path: " + e.getReason());
    }
  }

  public Place atLine(int number) {
    return new Place(source, folder, number);
  }

  @Override
  public String toString() {
    return line == 0 ? source : source + ":" + line;
  }
}
