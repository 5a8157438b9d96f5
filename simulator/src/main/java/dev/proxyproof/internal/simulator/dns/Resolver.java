package dev.proxyproof.internal.simulator.dns;

import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.ProxySettings;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers a workload's look-ups as the scenario's network would, and names what it dials. */
public final class Resolver {
  public static final String PROXY_HOST = ProxySettings.LAB_HOST;

  /** Which addresses a look-up wants. */
  public enum Type {
    A,
    AAAA,
    ANY
  }

  private final AddressBook addressBook;
  private final Supplier<NetworkSettings> network;
  private final Journal journal;

  /** The addresses of the proxy's own names, and null for any other. */
  private final Function<String, @Nullable List<InetAddress>> proxyAddresses;

  private final Predicate<String> cloudHasName;

  public Resolver(
      AddressBook addressBook,
      Supplier<NetworkSettings> network,
      Journal journal,
      Function<String, @Nullable List<InetAddress>> proxyAddresses,
      Predicate<String> cloudHasName) {
    this.addressBook = addressBook;
    this.network = network;
    this.journal = journal;
    this.proxyAddresses = proxyAddresses;
    this.cloudHasName = cloudHasName;
  }

  /** Records a look-up and answers it; null when the name does not exist. */
  public @Nullable List<InetAddress> lookUp(String host, Type type, @Nullable String client) {
    return lookUp(host, type, client, name -> null);
  }

  /** The same, where the process that asks for a name can be found. */
  @Nullable List<InetAddress> lookUp(
      String host,
      Type type,
      @Nullable String client,
      Function<String, @Nullable ClientProcess> asker) {
    String name = Hosts.normalize(host);
    List<InetAddress> all = addresses(name);
    List<InetAddress> wanted =
        all.stream()
            .filter(a -> type == Type.ANY || (a instanceof Inet4Address) == (type == Type.A))
            .toList();
    List<String> answers = wanted.stream().map(Hosts::text).toList();
    // Every client of the proxy asks for its name, and that is never a finding.
    ClientProcess process = all.equals(proxyAddresses) ? null : asker.apply(name);
    journal.append(
        (seq, time) ->
            new Entry.Dns(seq, time, name, type.name(), answers, all.isEmpty(), client, process));
    return all.isEmpty() ? null : wanted;
  }

  /** What a client meant when it dialled this address. */
  public DirectDial identify(InetSocketAddress dialled, List<String> stack) {
    String address = Hosts.text(dialled.getAddress());
    List<String> names = namesOf(dialled.getAddress());
    Destination unnamed = new Destination(new Endpoint(address, dialled.getPort()), address, names);
    return new DirectDial(names.size() == 1 ? unnamed.named(names.get(0)) : unnamed, stack);
  }

  /** The names that resolve to an address. A metadata address stands for itself alone. */
  public List<String> namesOf(InetAddress address) {
    String synthetic = addressBook.nameOf(address);
    if (synthetic != null) {
      return List.of(synthetic);
    }
    String text = Hosts.text(address);
    return Hosts.isMetadata(text) ? List.of() : network.get().namesOf(text);
  }

  /** Whether the journal has missed no entry. Once it has, no look-up may be answered. */
  boolean isRecording() {
    return journal.failure() == null;
  }

  private List<InetAddress> addresses(String name) {
    NetworkSettings settings = network.get();
    List<String> own = settings.records().get(name);
    if (own != null) {
      return own.stream().map(Hosts::literal).filter(Objects::nonNull).toList();
    }
    List<InetAddress> ofProxy = proxyAddresses.apply(name);
    if (ofProxy != null) {
      return ofProxy;
    }
    if (!Hosts.isValid(name)) {
      return List.of();
    }
    if (Hosts.isLoopback(name)) {
      return List.of(InetAddress.getLoopbackAddress());
    }
    if (Hosts.isMetadata(name)) {
      return settings.metadata() == NetworkSettings.Metadata.ANSWERS && cloudHasName.test(name)
          ? metadata(name)
          : List.of();
    }
    boolean exists =
        settings.dns() == NetworkSettings.Dns.ALL
            || settings.reachable().stream().anyMatch(pattern -> pattern.matchesHost(name));
    return exists ? addressBook.addressesOf(name) : List.of();
  }

  /**
   * Clients take such a name as proof of being on its cloud, and Google's for Go wants the real
   * address among the answers. The name's own address comes first, so that connections keep the
   * name.
   */
  private List<InetAddress> metadata(String name) {
    List<InetAddress> addresses = new ArrayList<>(addressBook.addressesOf(name));
    addresses.add(Objects.requireNonNull(Hosts.literal("169.254.169.254")));
    return addresses;
  }
}
