package dev.proxyproof.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.BundledFiles;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.ScenarioFile;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.stream.Stream;

/** The scenarios that ship in the jar: one folder each, with a {@code scenario.yaml}. */
final class Catalog {
  /** The headline bug, which {@code demo} runs. */
  static final String HEADLINE = "ignition-s3-proxy";

  static final String SCENARIO = "scenario.yaml";

  private static final String ROOT = "dev/proxyproof/catalog/";

  private Catalog() {}

  /** Reads a {@code SCENARIO} argument. A file of that name wins over the catalog's entry. */
  static ScenarioFile open(String fileOrName) {
    return open(fileOrName, UnaryOperator.identity());
  }

  /** The same, with a change to a file's document before it is checked. */
  static ScenarioFile open(String fileOrName, UnaryOperator<Node> change) {
    Path file = SourceLocation.path(fileOrName);
    boolean couldBeName = fileOrName.matches("[\\w-]+");
    if (!couldBeName || (Files.exists(file) && !Files.isDirectory(file))) {
      return ScenarioFile.read(file, change);
    }
    // A folder does not win: `--out NAME` would hide the entry from the next run.
    if (!names().contains(fileOrName)) {
      if (Files.exists(file.resolve(SCENARIO))) {
        throw new BadInput(
            fileOrName + " is a folder; name its scenario, " + file.resolve(SCENARIO));
      }
      throw new BadInput(
          "'" + fileOrName + "' is neither a file nor in the catalog; " + suggest(fileOrName));
    }
    return entry(fileOrName);
  }

  /** People remember one word of a long name, which is many edits away from it. */
  static String suggest(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    List<String> holding = names().stream().filter(name -> name.contains(word)).toList();
    return holding.isEmpty() || word.length() < 2
        ? Spelling.suggest(text, names())
        : "did you mean '" + String.join("' or '", holding) + "'? 'proxyproof list' shows them all";
  }

  /** An entry, with its files in a temporary folder that lasts as long as this JVM. */
  static ScenarioFile entry(String name) {
    Path folder = LazyFolder.temporary().get();
    folder.toFile().deleteOnExit();
    copy(name, folder).forEach(file -> file.toFile().deleteOnExit());
    return new ScenarioFile(document(name, folder));
  }

  /** In alphabetical order. */
  static List<String> names() {
    return resources().stream()
        .filter(path -> path.endsWith("/" + SCENARIO))
        .map(path -> path.substring(0, path.indexOf('/')))
        .sorted()
        .toList();
  }

  /** An entry's document, unchecked, with relative paths that start at this folder. */
  static Node document(String name, Path folder) {
    return Documents.parse(
        new String(read(name + "/" + SCENARIO), UTF_8), new SourceLocation(name, folder, 1));
  }

  /** Writes an entry's files into a folder. An entry has no subfolders. */
  static List<Path> copy(String name, Path folder) {
    LazyFolder target = LazyFolder.keptAt(folder);
    return resources().stream()
        .filter(path -> path.startsWith(name + "/"))
        .map(path -> target.write(path.substring(name.length() + 1), read(path)))
        .toList();
  }

  private static byte[] read(String path) {
    return BundledFiles.bytes(Catalog.class, "/" + ROOT + path);
  }

  /** Every file, relative to the root. A jar need not list folders, so a known file leads there. */
  private static List<String> resources() {
    URL known =
        Objects.requireNonNull(Catalog.class.getResource("/" + ROOT + HEADLINE + "/" + SCENARIO));
    try {
      if (known.openConnection() instanceof JarURLConnection connection) {
        return connection.getJarFile().stream()
            .map(JarEntry::getName)
            .filter(name -> name.startsWith(ROOT) && !name.endsWith("/"))
            .map(name -> name.substring(ROOT.length()))
            .toList();
      }
      Path root = Path.of(known.toURI().resolve(".."));
      try (Stream<Path> files = Files.walk(root)) {
        return files
            .filter(Files::isRegularFile)
            .map(file -> root.relativize(file).toString().replace('\\', '/'))
            .toList();
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("the catalog cannot be listed from " + known, e);
    }
  }
}
