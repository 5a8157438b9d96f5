package dev.proxyproof.internal.openshift.ignition;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a config that decide what is fetched, and how.
 *
 * @param headerTimeout in seconds
 * @param totalTimeout in seconds
 * @param stored what later stages write: LUKS volumes by name, and the rest by path
 * @param unitFiles by path, whether a systemd unit or drop-in is written there
 */
public record IgnitionConfig(
    @Nullable IgnitionResource replace,
    List<IgnitionResource> merge,
    List<IgnitionResource> authorities,
    GoProxy proxy,
    @Nullable Integer headerTimeout,
    @Nullable Integer totalTimeout,
    Map<String, StorageEntry> stored,
    Map<String, Boolean> unitFiles) {

  public static final IgnitionConfig EMPTY =
      new IgnitionConfig(null, List.of(), List.of(), GoProxy.NONE, null, null, Map.of(), Map.of());

  /** What the stages after the fetch stage read. */
  public List<IgnitionResource> files() {
    return stored.values().stream()
        .flatMap(StorageEntry::resources)
        .filter(file -> file.source() != null)
        .toList();
  }

  /** The child's values win, and keyed lists are joined. */
  IgnitionConfig mergedWith(IgnitionConfig child) {
    Map<GoUrl, IgnitionResource> trusted = new LinkedHashMap<>();
    Stream.concat(authorities.stream(), child.authorities.stream())
        .forEach(authority -> trusted.merge(authority.url(), authority, IgnitionResource::merge));
    Map<String, StorageEntry> all = new LinkedHashMap<>(stored);
    child.stored.forEach((key, entry) -> all.merge(key, entry, StorageEntry::merge));
    Map<String, Boolean> units = new LinkedHashMap<>(unitFiles);
    units.putAll(child.unitFiles);
    return new IgnitionConfig(
        null,
        List.of(),
        List.copyOf(trusted.values()),
        proxy.merge(child.proxy),
        either(child.headerTimeout, headerTimeout),
        either(child.totalTimeout, totalTimeout),
        all,
        units);
  }

  static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
    return first != null ? first : second;
  }
}
