package dev.proxyproof.internal.workload.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BundledFiles;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.LazyFolder;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** The lab's image. None is published, so it is built from the running jar, once for each jar. */
public final class LabImage {
  private static final String GIVEN = "PROXYPROOF_IMAGE";
  private static final String BASE = "PROXYPROOF_BASE_IMAGE";
  private static final String DEFAULT_BASE = "eclipse-temurin:17-jre";
  private static final List<String> RECIPE = List.of("Dockerfile", "install.sh", "entrypoint.sh");

  /** The two things that are needed of an engine's client. */
  public interface Builder {
    boolean has(String image);

    /** Throws any unchecked exception whose message says what went wrong. */
    void build(String image, Path context, Map<String, String> arguments);
  }

  private LabImage() {}

  /** The image that {@code PROXYPROOF_IMAGE} names, or else this jar's, built if need be. */
  public static String obtain(Builder engine) {
    String given = variable(GIVEN);
    if (given != null) {
      return given;
    }
    String base = Objects.requireNonNullElse(variable(BASE), DEFAULT_BASE);
    byte[] jar = ownJar();
    // A name with a registry is not looked for on Docker Hub, nor given a mirror's prefix.
    String image = "localhost/proxyproof:" + digest(jar, base);
    if (engine.has(image)) {
      return image;
    }
    try (LazyFolder context = LazyFolder.temporary()) {
      context.write("proxyproof.jar", jar);
      RECIPE.forEach(name -> context.write(name, BundledFiles.bytes(LabImage.class, name)));
      try {
        engine.build(image, context.get(), Map.of("BASE_IMAGE", base));
      } catch (RuntimeException e) {
        throw new CannotRun(
            ("the lab's image cannot be built on " + base + " (" + e.getMessage() + "); set ")
                + (BASE + " to a Debian or Ubuntu image with Java 17 or newer, or ")
                + (GIVEN + " to one built from proxyproof's Dockerfile"),
            e);
      }
    }
    return image;
  }

  private static @Nullable String variable(String name) {
    String value = System.getenv(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  private static byte[] ownJar() {
    try {
      CodeSource source = LabImage.class.getProtectionDomain().getCodeSource();
      Path path = Path.of(source.getLocation().toURI());
      try (JarFile jar = new JarFile(path.toFile())) {
        if (jar.getEntry("dev/proxyproof/internal/cli/Main.class") == null) {
          throw new IOException(path + " is only a part of it");
        }
      }
      return Files.readAllBytes(path);
    } catch (IOException | URISyntaxException | RuntimeException e) {
      throw new CannotRun(
          "the lab's image is built from proxyproof's jar, which is not on the class path as a"
              + (" file (" + e.getMessage() + "); put it there, or name an image in " + GIVEN),
          e);
    }
  }

  private static String digest(byte[] jar, String base) {
    MessageDigest digest = Digests.named("SHA-256");
    digest.update(jar);
    return HexFormat.of().formatHex(digest.digest(base.getBytes(UTF_8)), 0, 8);
  }
}
