package dev.proxyproof.internal.junit;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.scenario.ScenarioFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds the scenario file that a test or a session names. */
public final class ScenarioResources {
  private ScenarioResources() {}

  public static ScenarioFile beside(Class<?> testClass, String name) {
    URL resource = testClass.getResource(name);
    return read(
        resource != null ? resource : testClass.getResource("/" + name),
        name,
        "@ProxyLab",
        "beside " + testClass.getName() + ", ");
  }

  static ScenarioFile atRoot(String name, String source) {
    return read(Thread.currentThread().getContextClassLoader().getResource(name), name, source, "");
  }

  private static ScenarioFile read(
      @Nullable URL resource, String name, String source, String searched) {
    if (resource == null && !Files.exists(Path.of(name))) {
      throw new BadInput(
          "%s: there is no scenario '%s' %sat the root of the class path or in %s;"
                  .formatted(source, name, searched, Path.of("").toAbsolutePath())
              + " put it under src/test/resources");
    }
    try {
      if (resource == null || resource.getProtocol().equals("file")) {
        return ScenarioFile.read(resource == null ? Path.of(name) : Path.of(resource.toURI()));
      }
      try (InputStream in = resource.openStream()) {
        String text = TextFiles.decode(in.readNBytes(TextFiles.MAX_BYTES + 1), name);
        return new ScenarioFile(Documents.parse(text, SourceLocation.withoutFiles(name).atLine(1)));
      }
    } catch (IOException | URISyntaxException e) {
      throw new BadInput(source + ": " + resource + " cannot be read (" + e + "); rebuild it");
    }
  }
}
