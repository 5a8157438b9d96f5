package dev.proxyproof.internal.simulator.registry;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.simulator.blob.HashedFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A folder in the OCI image layout: its tags, and the manifests and blobs that they lead to. */
final class OciLayout {
  private static final String ADVICE =
      "write the layout again, as with: skopeo copy docker://IMAGE oci:FOLDER:TAG";

  private static final Pattern DIGEST = Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}");
  private static final Pattern TAG = Pattern.compile("\\w[\\w.-]{0,127}");

  record Descriptor(String digest, String mediaType, HashedFile file) {}

  private final Path folder;
  private final NavigableMap<String, Descriptor> tags = new TreeMap<>();
  private final Map<String, Descriptor> manifests = new HashMap<>();
  private final Map<String, Descriptor> blobs = new HashMap<>();

  private OciLayout(Path folder) {
    this.folder = folder;
  }

  /** Reads the folder and checks every file that it names, or throws {@link BadInput}. */
  static OciLayout read(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new BadInput(
          Files.exists(folder)
              ? folder + " is not a folder; unpack an OCI archive with tar, and name its folder"
              : "there is no folder "
                  + folder
                  + "; a relative path starts at the scenario's folder");
    }
    for (String name : List.of("oci-layout", "index.json")) {
      if (!Files.isRegularFile(folder.resolve(name))) {
        throw new BadInput(folder.resolve(name) + " is missing; " + ADVICE);
      }
    }
    Node marker = json(folder.resolve("oci-layout"));
    if (!marker.text("imageLayoutVersion").startsWith("1.")) {
      throw new BadInput(marker.place(), "imageLayoutVersion is not 1.x; " + ADVICE);
    }
    OciLayout layout = new OciLayout(folder);
    layout.readIndex(json(folder.resolve("index.json")));
    return layout;
  }

  /** By tag or by digest. */
  @Nullable Descriptor manifest(String reference) {
    return (reference.contains(":") ? manifests : tags).get(reference);
  }

  @Nullable Descriptor blob(String digest) {
    return blobs.get(digest);
  }

  NavigableSet<String> tags() {
    return tags.navigableKeySet();
  }

  private void readIndex(Node index) {
    List<Node> listed = index.field("manifests").items();
    if (listed.isEmpty()) {
      throw new BadInput(index.place(), "it lists no image; " + ADVICE);
    }
    for (Node entry : listed) {
      Descriptor manifest = addManifest(entry, 0);
      String tag = tag(entry, listed.size() == 1);
      Descriptor earlier = tag == null ? null : tags.put(tag, manifest);
      if (earlier != null && !earlier.digest().equals(manifest.digest())) {
        throw new BadInput(
            entry.place(), "two images have the tag " + tag + "; keep one repository in a layout");
      }
    }
  }

  /** Some tools write a tag here, and others the image's whole name. */
  private static @Nullable String tag(Node entry, boolean alone) {
    String name =
        entry
            .field("annotations")
            .field("org.opencontainers.image.ref.name")
            .text()
            .split("@", -1)[0];
    String tag = name.substring(name.lastIndexOf(':') + 1);
    return TAG.matcher(tag).matches() ? tag : alone ? "latest" : null;
  }

  private Descriptor addManifest(Node entry, int depth) {
    Descriptor manifest = descriptor(entry);
    manifest.file().verify(ADVICE);
    if (depth > Documents.MAX_DEPTH) {
      throw new BadInput(entry.place(), "indexes nest deeper than " + Documents.MAX_DEPTH);
    }
    if (manifests.put(manifest.digest(), manifest) != null) {
      return manifest;
    }
    Node content = json(manifest.file().path());
    // An image that was saved for one platform keeps the index of them all.
    List<Node> children = content.field("manifests").items();
    List<Node> saved = children.stream().filter(this::isSaved).toList();
    (saved.isEmpty() ? children : saved).forEach(child -> addManifest(child, depth + 1));
    if (!content.field("config").isNull()) {
      addBlob(content.field("config"));
    }
    for (Node layer : content.field("layers").items()) {
      // Clients fetch a layer that has URLs of its own from there.
      if (layer.field("urls").items().isEmpty() || isSaved(layer)) {
        addBlob(layer);
      }
    }
    return manifest;
  }

  private void addBlob(Node entry) {
    Descriptor blob = descriptor(entry);
    blob.file().verify(ADVICE);
    blobs.put(blob.digest(), blob);
  }

  private boolean isSaved(Node entry) {
    return Files.exists(descriptor(entry).file().path());
  }

  private Descriptor descriptor(Node entry) {
    String digest = entry.text("digest");
    String mediaType = entry.text("mediaType");
    if (!DIGEST.matcher(digest).matches()
        || !mediaType.matches("[!-~]+")
        || !(entry.field("size").plain() instanceof Long size)) {
      throw new BadInput(
          entry.place(), "a descriptor needs a mediaType, a SHA-2 digest and a size; " + ADVICE);
    }
    String[] parts = digest.split(":", 2);
    Path file = folder.resolve("blobs").resolve(parts[0]).resolve(parts[1]);
    return new Descriptor(
        digest, mediaType, new HashedFile(file, size, parts[0].replace("sha", "SHA-"), parts[1]));
  }

  private static Node json(Path file) {
    return Json.parse(
        TextFiles.read(file, file.toString()), new SourceLocation(file.toString(), null, 1));
  }
}
