package dev.proxyproof.internal.workload.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Scenario;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A temporary folder with a scenario and every file and folder that it names, to be copied to a
 * lab.
 */
public final class PackedScenario implements AutoCloseable {
  /** Where the folder goes in the lab's container. */
  public static final String DESTINATION = "/scenario";

  public static final String DOCUMENT = "scenario.json";

  private final LazyFolder temporary = LazyFolder.temporary();
  private final IdentityHashMap<Node, String> newPaths = new IdentityHashMap<>();
  private final Map<Path, String> copies = new HashMap<>();

  private PackedScenario() {}

  public static PackedScenario of(Definition definition) {
    PackedScenario packed = new PackedScenario();
    try {
      Binder.forEachPath(definition.source(), Scenario.class, packed::include);
      byte[] document = Json.write(plain(definition.source(), packed::copied)).getBytes(UTF_8);
      packed.add(packed.folder().resolve(DOCUMENT), new ByteArrayInputStream(document));
      return packed;
    } catch (RuntimeException e) {
      packed.close();
      throw e;
    }
  }

  /** The lab's user must be able to read this folder, so a private one surrounds it. */
  public Path folder() {
    return temporary.get().resolve("scenario");
  }

  private void include(Node path) {
    newPaths.put(path, copies.computeIfAbsent(path.place().resolve(path.text()), this::copy));
  }

  /**
   * Keys for a running lab, which takes no files: each one's content goes in its place.
   *
   * @param changed the scenario that the keys were laid over last
   */
  public static @Nullable Object inlined(Node keys, Definition changed) {
    Set<Node> paths = Collections.newSetFromMap(new IdentityHashMap<>());
    Binder.forEachPath(changed.source(), Scenario.class, paths::add);
    return plain(keys, (key, node) -> paths.contains(node) ? content(key, node) : null);
  }

  private static Map.Entry<String, String> content(String key, Node path) {
    Path file = path.place().resolve(path.text());
    return switch (key) {
      case "template" -> Map.entry("templateText", TextFiles.read(file, file.toString()));
      case "file" ->
          Map.entry(
              "base64",
              Base64.getEncoder()
                  .encodeToString(TextFiles.bytes(file, file.toString(), TextFiles.MAX_BYTES)));
      default ->
          throw new BadInput(
              path.place(),
              "a lab in a container takes this file or folder only as it starts; give it to withScenario");
    };
  }

  /** What takes the place of a value and its key, or null to keep them. */
  private interface Replacement {
    Map.@Nullable Entry<String, String> of(String key, Node value);
  }

  private static @Nullable Object plain(Node node, Replacement replacement) {
    if (node instanceof Node.Mapping mapping) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      mapping
          .values()
          .forEach(
              (key, value) -> {
                Map.Entry<String, String> other = replacement.of(key, value);
                values.put(
                    other == null ? key : other.getKey(),
                    other == null ? plain(value, replacement) : other.getValue());
              });
      return values;
    }
    if (node instanceof Node.Sequence sequence) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Node item : sequence.items()) {
        Map.Entry<String, String> other = replacement.of("", item);
        items.add(other == null ? plain(item, replacement) : other.getValue());
      }
      return items;
    }
    String text = node.text();
    // A password of 007 or a version of 2.10 must arrive as it was written.
    return node.isNull() || String.valueOf(node.plain()).equals(text) ? node.plain() : text;
  }

  private Map.@Nullable Entry<String, String> copied(String key, Node value) {
    String copy = newPaths.get(value);
    return copy == null ? null : Map.entry(key, copy);
  }

  /** The copy keeps its name, which messages quote. */
  private String copy(Path source) {
    String name = copies.size() + "/" + source.toAbsolutePath().normalize().getFileName();
    try {
      copy(source, folder().resolve(name), source.toRealPath(), new HashSet<>());
      return name;
    } catch (IOException | UncheckedIOException e) {
      throw new BadInput("cannot copy " + source + " to the lab (" + e + "); make it readable");
    }
  }

  /** Links are followed, but one that leads out of the root is not served, and so stays behind. */
  private void copy(Path source, Path copy, Path root, Set<Path> above) throws IOException {
    if (!Files.exists(source) || !source.toRealPath().startsWith(root)) {
      return;
    }
    Path real = source.toRealPath();
    if (Files.isRegularFile(real)) {
      try (InputStream content = Files.newInputStream(real)) {
        add(copy, content).setExecutable(Files.isExecutable(real), false);
      }
      Files.setLastModifiedTime(copy, Files.getLastModifiedTime(real));
    } else if (Files.isDirectory(real)) {
      if (!above.add(real)) {
        throw new BadInput(
            source
                + " links to a folder that holds it, and cannot be copied to the lab;"
                + " remove the link, and serve that folder under a second path");
      }
      addFolder(copy);
      try (Stream<Path> children = Files.list(source)) {
        for (Path child : children.toList()) {
          copy(child, copy.resolve(child.getFileName()), root, above);
        }
      }
      above.remove(real);
    }
  }

  private File add(Path file, InputStream content) {
    addFolder(Objects.requireNonNull(file.getParent()));
    try {
      Files.copy(content, file);
    } catch (IOException e) {
      throw CannotRun.unwritable(file, e);
    }
    File added = file.toFile();
    added.setReadable(true, false);
    return added;
  }

  private void addFolder(Path made) {
    try {
      Files.createDirectories(made);
    } catch (IOException e) {
      throw CannotRun.unwritable(made, e);
    }
    for (Path each = made; each != null && each.startsWith(folder()); each = each.getParent()) {
      each.toFile().setReadable(true, false);
      each.toFile().setExecutable(true, false);
    }
  }

  @Override
  public void close() {
    temporary.close();
  }
}
