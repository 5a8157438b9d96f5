package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.Problem;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file, a directory, a link or a LUKS volume.
 *
 * @param field where it stands in its config, such as {@code storage.files[0]}
 * @param contents a file's contents, or a volume's key
 */
public record StorageEntry(
    Kind kind,
    SourceLocation place,
    String field,
    @Nullable IgnitionResource contents,
    List<IgnitionResource> appended,
    @Nullable String target,
    @Nullable Boolean hard) {

  public enum Kind {
    FILE,
    DIRECTORY,
    LINK,
    VOLUME
  }

  Stream<IgnitionResource> resources() {
    return Stream.concat(Stream.ofNullable(contents), appended.stream());
  }

  /** A child of another kind displaces it. */
  StorageEntry merge(StorageEntry child) {
    if (child.kind != kind) {
      return child;
    }
    return new StorageEntry(
        kind,
        child.place,
        child.field,
        contents == null || child.contents == null ? null : contents.merge(child.contents),
        Stream.concat(appended.stream(), child.appended.stream()).toList(),
        IgnitionConfig.either(child.target, target),
        IgnitionConfig.either(child.hard, hard));
  }

  Problem error(String cause, String remedy) {
    return new Problem(place, true, field, cause, remedy);
  }
}
