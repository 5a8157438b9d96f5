package dev.proxyproof.internal.simulator.dns;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.DnsNames;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.DnsZone;
import dev.proxyproof.internal.policy.NameRecords;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.PacSettings;
import dev.proxyproof.internal.policy.ProxySettings;
import io.netty.handler.codec.dns.DnsRecordType;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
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

  private final SiteNames site;

  public Resolver(
      AddressBook addressBook, Supplier<NetworkSettings> network, Journal journal, SiteNames site) {
    this.addressBook = addressBook;
    this.network = network;
    this.journal = journal;
    this.site = site;
  }

  /** Records a look-up and answers it; null when the name does not exist. */
  public @Nullable List<InetAddress> lookUp(String host, Type type, @Nullable String client) {
    return lookUp(Hosts.normalize(host), type, client, name -> null);
  }

  private @Nullable List<InetAddress> lookUp(
      String name,
      Type type,
      @Nullable String client,
      Function<String, @Nullable ClientProcess> asker) {
    List<InetAddress> all = addressesOf(name);
    List<InetAddress> wanted =
        all.stream()
            .filter(a -> type == Type.ANY || (a instanceof Inet4Address) == (type == Type.A))
            .toList();
    NameRecords own = network.get().zone().find(name);
    boolean refused =
        all.isEmpty() && (own == null || own.addresses() != null || own.cname() != null);
    List<String> answers = wanted.stream().map(Hosts::text).toList();
    // Every client of the proxy asks for its name, and that is never a finding.
    ClientProcess process = site.ofProxy(name) != null ? null : asker.apply(name);
    String search = refused ? searchDomainOf(name) : null;
    journal.append(
        (seq, time) ->
            new Entry.Dns(
                seq, time, name, type.name(), answers, refused, client, process, null, search));
    return refused ? null : wanted;
  }

  /** The records that answer a question; null when the name does not exist. */
  @Nullable List<DnsAnswer> answer(
      String host,
      DnsRecordType type,
      @Nullable String client,
      Function<String, @Nullable ClientProcess> asker) {
    String name = Hosts.normalize(host);
    List<String> chain = chain(name);
    List<DnsAnswer> answers = new ArrayList<>();
    int aliases =
        type.equals(DnsRecordType.CNAME) ? Math.min(1, chain.size() - 1) : chain.size() - 1;
    for (int i = 0; i < aliases; i++) {
      answers.add(DnsAnswer.name(chain.get(i), DnsRecordType.CNAME, chain.get(i + 1)));
    }
    String last = chain.get(aliases);
    Type ofAddress = EnumNames.find(Type.class, type.name().toLowerCase(Locale.ROOT));
    if (ofAddress != null) {
      List<InetAddress> addresses = lookUp(name, ofAddress, client, asker);
      if (addresses == null) {
        return null;
      }
      addresses.forEach(address -> answers.add(DnsAnswer.address(last, address)));
      return answers;
    }
    answers.addAll(otherRecords(last, type));
    if (answers.isEmpty()) {
      boolean absent = type.equals(DnsRecordType.PTR) || isRuledOut(name);
      return absent && network.get().zone().find(name) == null ? null : answers;
    }
    List<String> texts = answers.stream().map(DnsAnswer::text).toList();
    journal.append(
        (seq, time) -> new Entry.Dns(seq, time, name, type.name(), texts, false, client, null));
    return answers;
  }

  private List<DnsAnswer> otherRecords(String name, DnsRecordType type) {
    NameRecords own = network.get().zone().find(name);
    if (type.equals(DnsRecordType.PTR)) {
      String target = own != null && own.ptr() != null ? own.ptr() : clientWithReverseName(name);
      return target == null ? List.of() : List.of(DnsAnswer.name(name, type, target));
    }
    if (own != null && type.equals(DnsRecordType.SRV)) {
      return own.srv().stream().map(srv -> DnsAnswer.service(name, srv)).toList();
    }
    return own != null && type.equals(DnsRecordType.TXT)
        ? own.txt().stream().map(text -> DnsAnswer.text(name, text)).toList()
        : List.of();
  }

  private @Nullable String clientWithReverseName(String name) {
    return site.clients().entrySet().stream()
        .filter(client -> DnsNames.reverse(literal(client.getKey())).equals(name))
        .map(client -> inDomain(client.getValue()))
        .findFirst()
        .orElse(null);
  }

  private String inDomain(String client) {
    List<String> search = network.get().search();
    return search.isEmpty() || client.contains(".") ? client : client + "." + search.get(0);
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
    if (Hosts.isMetadata(text)) {
      return List.of();
    }
    DnsZone zone = network.get().zone();
    Stream<String> asked =
        addressBook.underWildcards().stream().filter(name -> zone.addressesOf(name).contains(text));
    return Stream.concat(zone.namesOf(text).stream(), asked.sorted()).distinct().toList();
  }

  /** Whether the journal has missed no entry. Once it has, no look-up may be answered. */
  boolean isRecording() {
    return journal.failure() == null;
  }

  /** What a normalized name resolves to, without an entry in the journal. */
  public List<InetAddress> addressesOf(String name) {
    List<String> chain = chain(name);
    String last = chain.get(chain.size() - 1);
    NetworkSettings settings = network.get();
    NameRecords own = hasRecords(last) ? settings.zone().find(last) : null;
    if (own != null && own.addresses() != null) {
      if (!settings.zone().hasExactly(name)) {
        addressBook.noteUnderWildcard(name);
      }
      return own.addresses().stream().map(Resolver::literal).toList();
    }
    List<InetAddress> ofProxy = site.ofProxy(last);
    if (ofProxy != null) {
      return ofProxy;
    }
    if (!DnsNames.fits(last)) {
      return List.of();
    }
    if (Hosts.isLoopback(last)) {
      return List.of(InetAddress.getLoopbackAddress());
    }
    if (Hosts.isMetadata(last)) {
      return settings.metadata() == NetworkSettings.Metadata.ANSWERS && site.cloudHas(last)
          ? metadata(last)
          : List.of();
    }
    if (isWpad(last)) {
      return addressBook.addressesOf(PacSettings.WPAD.host());
    }
    List<InetAddress> ofClient = addressesOfClient(last);
    if (!ofClient.isEmpty()) {
      return ofClient;
    }
    boolean exists =
        settings.dns() == NetworkSettings.Dns.ALL
            || settings.time().contains(last)
            || settings.reachable().stream().anyMatch(pattern -> pattern.matchesHost(last));
    // An alias has addresses of its own, so that a connection keeps the name that was asked for.
    return exists && (chain.size() > 1 || !isRuledOut(name))
        ? addressBook.addressesOf(name)
        : List.of();
  }

  /** A wildcard does not take the names that a machine needs to find the proxy or its cloud. */
  private boolean hasRecords(String name) {
    return network.get().zone().hasExactly(name)
        || (DnsNames.fits(name)
            && site.ofProxy(name) == null
            && !Hosts.isMetadata(name)
            && !isWpad(name));
  }

  private List<String> chain(String name) {
    return hasRecords(name) ? network.get().zone().chain(name) : List.of(name);
  }

  private boolean isWpad(String name) {
    String wpad = PacSettings.WPAD.host();
    return name.startsWith(wpad + ".")
        && site.search().contains(name.substring(wpad.length() + 1))
        && network.get().reachable().stream().anyMatch(each -> each.host().equals(wpad));
  }

  /** A machine chooses its own name, and must not draw another host's traffic past the lab. */
  private List<InetAddress> addressesOfClient(String name) {
    return site.clients().entrySet().stream()
        .filter(
            client -> name.equals(client.getValue()) || name.equals(inDomain(client.getValue())))
        .filter(client -> !isMentioned(name, null) && !isMentioned(client.getValue(), null))
        .map(client -> literal(client.getKey()))
        .toList();
  }

  /** Whether a name cannot exist, or is another with a search domain added to it. */
  private boolean isRuledOut(String name) {
    if (DnsNames.cannotExist(name)) {
      return !isMentioned(name, null);
    }
    String domain = searchDomainOf(name);
    if (domain == null || isMentioned(name, domain)) {
      return false;
    }
    String bare = name.substring(0, name.length() - domain.length() - 1);
    return bare.contains(".")
        || Hosts.isMetadata(bare)
        || Hosts.isLoopback(bare)
        || site.ofProxy(bare) != null
        || network.get().zone().hasExactly(bare)
        || isMentioned(bare, null);
  }

  /** The longest search domain that a name ends in. */
  private @Nullable String searchDomainOf(String name) {
    return site.search().stream()
        .filter(domain -> name.endsWith("." + domain))
        .max(Comparator.comparingInt(String::length))
        .orElse(null);
  }

  /** Whether the scenario speaks of a name, and not just of all names, or of all in that domain. */
  private boolean isMentioned(String name, @Nullable String domain) {
    NetworkSettings settings = network.get();
    return settings.time().contains(name)
        || site.serves(name)
        || Stream.concat(settings.reachable().stream(), site.mentioned().stream())
            .anyMatch(
                each ->
                    each.matchesHost(name)
                        && !each.isCatchAll()
                        && (domain == null || !each.matchesHost("*." + domain)));
  }

  private static InetAddress literal(String address) {
    return Objects.requireNonNull(Hosts.literal(address));
  }

  /**
   * Clients take such a name as proof of being on its cloud, and Google's for Go wants the real
   * address among the answers. The name's own address comes first, so that connections keep the
   * name.
   */
  private List<InetAddress> metadata(String name) {
    List<InetAddress> addresses = new ArrayList<>(addressBook.addressesOf(name));
    addresses.add(literal("169.254.169.254"));
    return addresses;
  }
}
