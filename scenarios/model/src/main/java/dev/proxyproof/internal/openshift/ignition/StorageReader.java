package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.check.Setting;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads what a config of version 3.{@code spec}.0 writes to the disk. */
record StorageReader(int spec, ResourceReader resources) {
  private static final String UNITS = "/etc/systemd/system/";

  /** LUKS volumes by name, and the rest by path. */
  Map<String, StorageEntry> entries(Setting storage) {
    Map<String, StorageEntry> entries = new LinkedHashMap<>();
    for (Setting volume : spec < 2 ? List.<Setting>of() : storage.get("luks").items()) {
      entries.put(
          volume.get("name").textOr(""),
          fetched(StorageEntry.Kind.VOLUME, volume, volume.get("keyFile"), List.of()));
    }
    Set<Object> paths = new HashSet<>();
    for (String list : List.of("files", "directories", "links")) {
      for (Setting entry : storage.get(list).items()) {
        String path = path(entry.get("path"));
        ResourceReader.requireNew(paths, path, entry);
        entries.put(
            path,
            switch (list) {
              case "files" -> file(entry);
              case "links" -> link(entry);
              default ->
                  new StorageEntry(
                      StorageEntry.Kind.DIRECTORY,
                      entry.place(),
                      entry.path(),
                      null,
                      List.of(),
                      null,
                      null);
            });
      }
    }
    return entries;
  }

  /** By the path of each unit and drop-in that has {@code contents}, whether there are any. */
  static Map<String, Boolean> unitFiles(Setting systemd) {
    Map<String, Boolean> files = new HashMap<>();
    for (Setting unit : systemd.get("units").items()) {
      String path = UNITS + unit.get("name").textOr("");
      putUnit(files, path, unit);
      for (Setting dropIn : unit.get("dropins").items()) {
        putUnit(files, path + ".d/" + dropIn.get("name").textOr(""), dropIn);
      }
    }
    return files;
  }

  private static void putUnit(Map<String, Boolean> files, String path, Setting unit) {
    String contents = unit.get("contents").text();
    if (contents != null) {
      files.put(path, !contents.isEmpty());
    }
  }

  /** The shortest form of an absolute path. */
  static String clean(String path) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : path.split("/")) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return "/" + String.join("/", names);
  }

  private static String path(Setting setting) {
    String path = setting.textOr("");
    if (!path.startsWith("/")) {
      setting.error("path not absolute", "start it with a slash");
    } else if (!path.equals(clean(path))) {
      setting.error("path is not fully simplified", "write " + clean(path));
    }
    return path;
  }

  private StorageEntry file(Setting file) {
    file.knownKeys("path", "contents", "append", "mode", "overwrite", "user", "group");
    Setting contents = file.get("contents");
    if (Objects.equals(file.get("overwrite").plain(), true)
        && !contents.get("source").isPresent()) {
      file.get("overwrite")
          .error(
              "overwrite must be false if source is unspecified",
              "add contents.source, or remove overwrite");
    }
    return fetched(StorageEntry.Kind.FILE, file, contents, file.get("append").items());
  }

  private StorageEntry fetched(
      StorageEntry.Kind kind, Setting entry, Setting contents, List<Setting> appended) {
    return new StorageEntry(
        kind,
        entry.place(),
        entry.path(),
        resources.contents(contents),
        appended.stream().map(resources::contents).toList(),
        null,
        null);
  }

  private StorageEntry link(Setting link) {
    String target = link.get("target").textOr("");
    return new StorageEntry(
        StorageEntry.Kind.LINK,
        link.place(),
        link.path(),
        null,
        List.of(),
        target.isEmpty() ? null : target,
        link.get("hard").plain() instanceof Boolean hard ? hard : null);
  }
}
