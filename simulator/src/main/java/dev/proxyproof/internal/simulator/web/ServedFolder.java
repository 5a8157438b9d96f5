package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Blob;
import dev.proxyproof.internal.simulator.blob.Download;
import dev.proxyproof.internal.simulator.blob.Validators;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder as a static web server gives it. No path or link leads out of it. */
final class ServedFolder {
  /** A static npm registry has its package documents in the second. */
  private static final List<String> INDEXES = List.of("index.html", "index.json");

  private static final Map<String, String> TYPES =
      Map.ofEntries(
          Map.entry("html", "text/html"),
          Map.entry("htm", "text/html"),
          Map.entry("txt", "text/plain"),
          Map.entry("css", "text/css"),
          Map.entry("js", "text/javascript"),
          Map.entry("sh", "application/x-sh"),
          Map.entry("json", "application/json"),
          Map.entry("yaml", "application/yaml"),
          Map.entry("yml", "application/yaml"),
          Map.entry("xml", "application/xml"),
          Map.entry("pom", "application/xml"),
          Map.entry("gz", "application/gzip"),
          Map.entry("tgz", "application/gzip"),
          Map.entry("tar", "application/x-tar"),
          Map.entry("zip", "application/zip"),
          Map.entry("jar", "application/java-archive"),
          Map.entry("wasm", "application/wasm"),
          Map.entry("pdf", "application/pdf"),
          Map.entry("png", "image/png"),
          Map.entry("jpg", "image/jpeg"),
          Map.entry("svg", "image/svg+xml"));

  private final Path root;

  ServedFolder(Path folder) throws IOException {
    root = folder.toRealPath();
  }

  /** Refuses a scenario's key unless it names a folder that can be read. */
  static void check(String key, Path folder) {
    if (!Files.exists(folder)) {
      throw BadInput.under(
          key,
          "there is no folder " + folder + "; a relative path starts at the scenario's folder");
    }
    if (!Files.isDirectory(folder)) {
      throw BadInput.under(key, folder + " is not a folder; name a folder, or serve it with file");
    }
    if (!Files.isReadable(folder) || !Files.isExecutable(folder)) {
      throw BadInput.under(key, folder + " is not readable by this user; check its permissions");
    }
  }

  /** Answers for the file or folder that these decoded names lead to. */
  Response answer(Request request, List<String> names) throws IOException {
    if (!request.isRead()) {
      return Demands.onlyMethods("GET, HEAD");
    }
    Path found = find(root, names);
    boolean slash = request.path().endsWith("/");
    if (found == null || (slash && !Files.isDirectory(found))) {
      return Demands.refuse(404, "the folder has no such file");
    }
    if (!Files.isDirectory(found)) {
      return file(request, found, names.get(names.size() - 1));
    }
    if (!slash) {
      // The links of an index are relative to the slash.
      String path = Urls.encodePath(Urls.decode(request.path())).replaceFirst("^/+", "/");
      String query = request.query().isEmpty() ? "" : "?" + request.query();
      return Response.of(301).with("Location", path + "/" + query);
    }
    for (String name : INDEXES) {
      Path index = find(found, List.of(name));
      if (index != null && Files.isRegularFile(index)) {
        return file(request, index, name);
      }
    }
    return Files.isReadable(found) ? listing(found, Urls.decode(request.path())) : unreadable();
  }

  /** The real path, or null unless that is a file or a folder within the root. */
  private @Nullable Path find(Path start, List<String> names) throws IOException {
    if (names.contains("..")) {
      return null;
    }
    try {
      Path real = start.resolve(String.join("/", names)).toRealPath();
      return real.startsWith(root) && (Files.isRegularFile(real) || Files.isDirectory(real))
          ? real
          : null;
    } catch (FileSystemException | InvalidPathException e) {
      return null;
    }
  }

  private static Response file(Request request, Path file, String name) throws IOException {
    if (!Files.isReadable(file)) {
      return unreadable();
    }
    BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
    Instant modified = facts.lastModifiedTime().toInstant();
    String etag =
        "\"%x.%x-%x\"".formatted(modified.getEpochSecond(), modified.getNano(), facts.size());
    Response response =
        new Download(new Blob(file, facts.size()), new Validators(etag, modified)).answer(request);
    return response.status() < 300 ? response.with("Content-Type", typeOf(name)) : response;
  }

  private static Response unreadable() {
    return Demands.refuse(403, "the lab's user may not read this; check its permissions");
  }

  private static String typeOf(String name) {
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    return TYPES.getOrDefault(extension, "application/octet-stream");
  }

  /** Links in the form that pip reads as a package index. */
  private Response listing(Path folder, String path) throws IOException {
    StringBuilder html =
        new StringBuilder("<!DOCTYPE html>\n<title>Index of " + escape(path) + "</title>\n");
    try (Stream<Path> children = Files.list(folder)) {
      for (Path child : children.sorted().toList()) {
        String name = String.valueOf(child.getFileName());
        Path real = find(folder, List.of(name));
        if (real != null) {
          String slash = Files.isDirectory(real) ? "/" : "";
          html.append(
              "<a href=\"%s\">%s</a><br>\n"
                  .formatted(Urls.encode(name) + slash, escape(name) + slash));
        }
      }
    }
    return Response.of(200, "text/html; charset=utf-8", html.toString());
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
