package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.check.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What Ignition refuses in a config's values taken together. It looks at each config, and again at
 * the merged one, so two sound configs can fail.
 */
public final class Conflicts {
  private final IgnitionConfig config;
  private final NavigableMap<String, StorageEntry> byPath;
  private final List<Problem> found = new ArrayList<>();

  private Conflicts(IgnitionConfig config) {
    this.config = config;
    byPath = new TreeMap<>(config.stored());
  }

  /** In the final config, which Ignition holds to its newest version. */
  public static List<Problem> onceMerged(IgnitionConfig config, IgnitionRelease release) {
    Conflicts conflicts = new Conflicts(config);
    conflicts.checkStorage(release, release.newestSpec());
    Stream.concat(config.authorities().stream(), config.files().stream())
        .filter(resource -> !resource.headers().isEmpty() && !resource.url().isHttp())
        .map(
            resource ->
                resource.problem(
                    true,
                    "cannot use HTTP headers with this source scheme, and a parent config gives some",
                    "name each of them here without a value, which removes it"))
        .forEach(conflicts.found::add);
    return conflicts.found;
  }

  /** In one config of version 3.{@code spec}.0. */
  static List<Problem> within(IgnitionConfig config, IgnitionRelease release, int spec) {
    Conflicts conflicts = new Conflicts(config);
    conflicts.checkStorage(release, spec);
    return conflicts.found;
  }

  private void checkStorage(IgnitionRelease release, int spec) {
    for (Map.Entry<String, StorageEntry> each : config.stored().entrySet()) {
      String path = each.getKey();
      StorageEntry entry = each.getValue();
      if (entry.kind() == StorageEntry.Kind.LINK) {
        checkLink(path, entry, spec);
      }
      if (release.guardsUnitFiles() && config.unitFiles().getOrDefault(path, false)) {
        found.add(
            entry.error(
                path + " conflicts with a systemd unit or drop-in",
                "write it under storage or under systemd.units, not both"));
      }
    }
  }

  private void checkLink(String path, StorageEntry link, int spec) {
    // '0' follows '/', so this range is all that lies below the link.
    for (Map.Entry<String, StorageEntry> below : byPath.subMap(path + "/", path + "0").entrySet()) {
      found.add(
          below
              .getValue()
              .error(
                  below.getKey() + " lies below the link " + path,
                  "write its path by way of the link's target"));
    }
    String target = link.target();
    if (target == null) {
      if (spec >= 3) {
        found.add(link.error("link target is required", "give it a target"));
      }
    } else if (Boolean.TRUE.equals(link.hard())) {
      StorageEntry linked =
          byPath.get(StorageReader.clean(target.startsWith("/") ? target : path + "/" + target));
      if (linked != null && linked.kind() == StorageEntry.Kind.DIRECTORY) {
        found.add(link.error(path + " is a hard link to a directory", "make it a symbolic link"));
      }
    }
  }
}
