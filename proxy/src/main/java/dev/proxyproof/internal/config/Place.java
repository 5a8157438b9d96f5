package dev.proxyproof.internal.config;

import java.nio.file.Path;

/**
 * Where a value was written.
 *
 * @param source the file as the user named it
 * @param folder what relative paths in it start from
 * @param line from 1, or 0 when the value came from no file
 */
public record Place(String source, Path folder, int line) {
  /** For values that come from code or a request. */
  public static Place named(String source) {
    return new Place(source, Path.of(""), 0);
  }

  public Place atLine(int number) {
    return new Place(source, folder, number);
  }

  @Override
  public String toString() {
    return line == 0 ? source : source + ":" + line;
  }
}
