package dev.proxyproof.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The launcher's JVM flags, with a class archive of this JVM's own. It halves each run of the jar.
 */
final class ClassArchive {
  private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  private static final List<String> FLAGS = make();

  private ClassArchive() {}

  static List<String> flags() {
    return FLAGS;
  }

  private static List<String> make() {
    if (!Needs.isSealed()) {
      return QUICK;
    }
    try {
      Path archive = Files.createTempFile("proxyproof-test", ".jsa");
      archive.toFile().deleteOnExit();
      Command.of(Command.java())
          .and(QUICK.toArray())
          .and(
              "-XX:ArchiveClassesAtExit=" + archive,
              "-jar",
              Command.jar(),
              "run",
              Needs.root().resolve("scenarios/jar/warm-up.yaml"))
          .run();
      Stream<String> sharing =
          Stream.of(
              "-Xlog:disable",
              "-XX:SharedArchiveFile=" + archive,
              "-Dproxyproof.classArchive=" + archive);
      return Stream.concat(QUICK.stream(), sharing).toList();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("the class archive could not be made", e);
    }
  }
}
