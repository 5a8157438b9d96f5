package dev.proxyproof.internal.workload.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.workload.image.PackedScenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Secret that brings a scenario, with every file that it names, to one object's pods. */
final class ScenarioSecret {
  /** The API server's limit. */
  private static final int MAX_BYTES = 1 << 20;

  private static final int READABLE = 0644;
  private static final int EXECUTABLE = 0755;

  private final Map<String, String> data = new LinkedHashMap<>();
  private final List<Object> items = new ArrayList<>();
  private final Node owner;
  private final String name;
  private long size;

  ScenarioSecret(Node owner, Definition definition, Map<String, String> variables) {
    this.owner = owner;
    try (PackedScenario packed = PackedScenario.of(definition);
        Stream<Path> walk = Files.walk(packed.folder())) {
      keepCase(packed.folder().resolve(PackedScenario.DOCUMENT), definition.caseName());
      for (Path path : walk.sorted().toList()) {
        add(path, packed.folder().relativize(path).toString().replace('\\', '/'));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    variables.forEach((variable, value) -> put(keyOf(variable), value.getBytes(UTF_8)));
    // With a new name for each content, a changed scenario makes a Deployment start new pods.
    String stem = owner.text("metadata.name") + owner.text("metadata.generateName");
    name = "proxyproof-" + digest(Json.write(List.of(owner.text("kind"), stem, data, items)));
  }

  /** The case is laid over already. Its name goes into the journal, where verify looks for it. */
  private static void keepCase(Path document, @Nullable String caseName) throws IOException {
    if (caseName != null) {
      Node scenario = Json.parse(Files.readString(document), document.toString());
      Files.writeString(document, Json.write(scenario.with("cases", Map.of(caseName, Map.of()))));
    }
  }

  private void add(Path path, String relative) throws IOException {
    if (Files.isRegularFile(path)) {
      requireRoomFor(Files.size(path));
      add(relative, Files.readAllBytes(path), Files.isExecutable(path) ? EXECUTABLE : READABLE);
      return;
    }
    try (Stream<Path> children = Files.list(path)) {
      // A Secret has only files, and git knows a repository by its folders, empty or not.
      if (children.findAny().isEmpty()) {
        add(relative + "/.keep", new byte[0], READABLE);
      }
    }
  }

  private void add(String path, byte[] content, int mode) {
    String key = path.equals(PackedScenario.DOCUMENT) ? path : "file-" + items.size();
    items.add(Json.object("key", key, "path", path, "mode", mode));
    put(key, content);
  }

  private void put(String key, byte[] content) {
    requireRoomFor(content.length);
    size += content.length;
    data.put(key, Base64.getEncoder().encodeToString(content));
  }

  private void requireRoomFor(long bytes) {
    if (size + bytes > MAX_BYTES) {
      throw new BadInput(
          "the scenario and its files exceed a Secret's limit of 1 MiB; serve the large ones from"
              + " the cluster, with web: {HOST: {forward: URL}}");
    }
  }

  /** A variable's name may have characters that a key may not. */
  static String keyOf(String variable) {
    return "env-" + (variable.matches("\\w{1,200}") ? variable : digest(variable));
  }

  private static String digest(String text) {
    return Digests.sha256Hex(text.getBytes(UTF_8)).substring(0, 16);
  }

  String name() {
    return name;
  }

  Node object() {
    return Node.object("apiVersion", "v1", "kind", "Secret")
        .with("metadata.name", name)
        .with("metadata.namespace", owner.at("metadata.namespace"))
        .with("metadata.labels", Map.of("app.kubernetes.io/managed-by", "proxyproof"))
        .with("immutable", true)
        .with("data", data);
  }

  Map<String, @Nullable Object> volume() {
    return Json.object("secretName", name, "items", items);
  }
}
