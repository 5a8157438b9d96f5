package dev.proxyproof.internal.journal;

import dev.proxyproof.internal.net.Hosts;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The client that an entry came from.
 *
 * @param address normalized
 */
public record ClientId(String address, @Nullable String name) {
  /** Null for an entry that has no sender, or does not say. */
  public static @Nullable ClientId of(Entry entry) {
    if (entry instanceof Attempt attempt) {
      return of(attempt.clientAddress(), attempt.detail(Detail.CLIENT_NAME));
    }
    if (entry instanceof Entry.Dns lookup) {
      return of(lookup.clientAddress(), lookup.clientName());
    }
    return entry instanceof Entry.Event event && event.kind().equals(Entry.Event.LEASE)
        ? of(event.fields().get("address"), event.fields().get("name"))
        : null;
  }

  private static @Nullable ClientId of(@Nullable String address, @Nullable String name) {
    return address == null ? null : new ClientId(Hosts.normalize(address), name);
  }

  /** An attempt or a look-up with its sender's name, if it had none and its address has one. */
  @SuppressWarnings("unchecked") // Each kind of entry is copied as that kind.
  public static <E extends Entry> E named(E entry, Function<String, @Nullable String> names) {
    ClientId sender = entry instanceof Entry.Event ? null : of(entry);
    String name = sender == null || sender.name != null ? null : names.apply(sender.address);
    if (name == null) {
      return entry;
    }
    return (E)
        (entry instanceof Attempt attempt
            ? attempt.with(Detail.CLIENT_NAME, name)
            : ((Entry.Dns) entry).sentBy(name));
  }

  /**
   * Whether a machine that is not among these names and addresses is surely another. One without a
   * name may be any that is named, and a list of one address family says nothing of the other.
   */
  public boolean isKnownToBeNoneOf(List<String> clients) {
    List<String> addresses = clients.stream().filter(each -> Hosts.literal(each) != null).toList();
    boolean noNameFits = name != null || addresses.size() == clients.size();
    return noNameFits
        && (addresses.isEmpty()
            || addresses.stream().anyMatch(each -> each.contains(":") == address.contains(":")));
  }

  /** Its name, or else its address. */
  public String id() {
    return name == null ? address : name;
  }

  @Override
  public String toString() {
    return name == null ? address : name + " (" + address + ")";
  }
}
