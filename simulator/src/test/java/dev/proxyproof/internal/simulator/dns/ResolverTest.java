package dev.proxyproof.internal.simulator.dns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.journal.Outcome;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResolverTest {
  private final List<Entry> entries = new ArrayList<>();

  private Resolver resolver(String network) {
    Journal journal = new Journal();
    journal.subscribe(entries::add);
    NetworkSettings settings = Binder.bind(network, NetworkSettings.class);
    return new Resolver(
        new AddressBook(),
        () -> settings,
        journal,
        new SiteNames() {
          @Override
          public List<InetAddress> ofProxy(String name) {
            return name.equals(Resolver.PROXY_HOST) ? List.of(Hosts.literal("198.18.0.1")) : null;
          }

          @Override
          public boolean cloudHas(String name) {
            return false;
          }

          @Override
          public List<HostPattern> mentioned() {
            return Stream.of("*", "minio", "staged.invalid", "db.eu.corp.test", "*.corp.test")
                .map(HostPattern::parse)
                .toList();
          }

          @Override
          public boolean serves(String name) {
            return name.equals("api.cluster.corp.test");
          }

          @Override
          public List<String> search() {
            return settings.search();
          }

          @Override
          public Map<String, String> clients() {
            return Map.of("10.7.0.11", "node-1", "10.7.0.12", "minio");
          }
        });
  }

  private static String dialled(Resolver resolver, InetAddress address) {
    return resolver.identify(new InetSocketAddress(address, 443), List.of()).target().host();
  }

  @Test
  void anAddressLeadsBackToItsName() {
    Resolver resolver = resolver("records: {own.test: 10.0.0.7}");
    List<InetAddress> first = resolver.lookUp("A.test.", Resolver.Type.ANY, null);
    List<InetAddress> second = resolver.lookUp("b.test", Resolver.Type.AAAA, null);

    assertThat(first)
        .map(address -> dialled(resolver, address))
        .containsExactly("a.test", "a.test");
    assertThat(second).map(address -> dialled(resolver, address)).containsExactly("b.test");
    assertThat(dialled(resolver, Hosts.literal("10.0.0.7"))).isEqualTo("own.test");
    assertThat(dialled(resolver, Hosts.literal("10.0.0.8"))).isEqualTo("10.0.0.8");
  }

  @ParameterizedTest
  @CsvSource({
    "proxy.lab.test, true",
    "a.corp.test, true",
    "example.com, false",
    "metadata.google.internal, false"
  })
  void internalDnsKnowsOnlyWhatIsInside(String name, boolean exists) {
    Resolver resolver = resolver("{dns: internal, reachable: '*.corp.test'}");

    assertThat(resolver.lookUp(name, Resolver.Type.A, null) != null).isEqualTo(exists);
    assertThat(((Entry.Dns) entries.get(0)).refused()).isEqualTo(!exists);
  }

  @ParameterizedTest
  @CsvSource({
    "example.com, true",
    "plain, true",
    "mirror.corp.test, true",
    "db.eu.corp.test, true",
    "api.cluster.corp.test, true",
    "staged.invalid, true",
    "example.invalid, false",
    "hidden.onion, false",
    "10.0.0.256, false",
    "1.2.0.192.in-addr.arpa, false",
    "a234567890123456789012345678901234567890123456789012345678901234.test, false",
    "example.com.corp.test, false",
    "minio.corp.test, false",
    "metadata.corp.test, false",
    "proxy.lab.test.corp.test, false"
  })
  void neitherImpossibleNamesNorThoseWithASearchDomainAddedResolve(String name, boolean exists) {
    assertThat(resolver("search: corp.test").lookUp(name, Resolver.Type.A, null) != null)
        .isEqualTo(exists);
  }

  @Test
  void aClientResolvesUnlessItTookTheNameOfAHost() {
    Resolver resolver = resolver("search: site.test");

    assertThat(resolver.addressesOf("node-1.site.test"))
        .map(Hosts::text)
        .containsExactly("10.7.0.11");
    assertThat(resolver("search: corp.test").addressesOf("node-1.corp.test"))
        .map(Hosts::text)
        .contains("198.18.1.0");
    assertThat(resolver.addressesOf("minio")).map(Hosts::text).contains("198.18.1.0");
  }

  @Test
  void theNarrowestRecordAnswersAndItsAddressStandsForWhatWasAskedFor() {
    Resolver resolver =
        resolver(
            "records: {'*.test': 192.0.2.1, '*.apps.test': [192.0.2.2], own.apps.test: 192.0.2.3}");

    assertThat(Stream.of("apps.test", "a.b.apps.test", "own.apps.test", "proxy.lab.test"))
        .map(name -> Hosts.text(resolver.addressesOf(name).get(0)))
        .containsExactly("192.0.2.1", "192.0.2.2", "192.0.2.3", "198.18.0.1");
    assertThat(dialled(resolver, Hosts.literal("192.0.2.2"))).isEqualTo("a.b.apps.test");
    resolver.addressesOf("c.apps.test");
    assertThat(resolver.namesOf(Hosts.literal("192.0.2.2")))
        .containsExactly("a.b.apps.test", "c.apps.test");
  }

  @Test
  void aConnectionByAnAliasKeepsTheAlias() {
    Resolver resolver =
        resolver(
            "records: {www.test: {cname: cdn.test}, old.test: {cname: a.test}, a.test: 192.0.2.1, t.test: {txt: hi}}");

    assertThat(dialled(resolver, resolver.addressesOf("www.test").get(0))).isEqualTo("www.test");
    assertThat(resolver.namesOf(resolver.addressesOf("old.test").get(0)))
        .containsExactly("old.test", "a.test");
    assertThat(resolver.addressesOf("t.test")).as("a text hides no bypass").isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      records: {a.test: {cname: b.test}, b.test: {cname: a.test}} | form a loop
      records: {'*.a.test': {cname: x.a.test}} | form a loop
      records: {a.test: {cname: b.test, txt: hi}} | no other records
      records: {a.test: b.test} | write {cname: NAME}
      records: {'a.*.test': 192.0.2.1} | host name or *.name
      records: {a.test: {srv: {target: b.test, port: 70000}}} | from 0 to 65535
      search: 'a b' | give a host name
      time: '*.pool.test' | no port or wildcard
      clients: {10.7.0.1: {}} | a client's name is a host name
      clients: {a: 10.7.0.1, b: [10.7.0.1]} | give each client its own
      clients: {a: {mac: 52-54}} | six pairs
      dhcp: {range: 10.7.0.9-10.7.0.1} | its first and its last
      dhcp: {range: 10.7.0.1-10.7.0.9, lease: 1m} | from 2m
      dhcp: {range: 10.7.0.1-10.7.0.9, bootFile: 'http://a/b,c'} | no space, comma
      dhcp: {range: 10.7.0.1-10.7.0.9, bootFile: pxelinux.0} | nothing serves this file
      """)
  void aMistakeIsNamed(String network, String words) {
    assertThatThrownBy(() -> resolver(network))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(words);
  }

  @Test
  void aQuietTcpClientIsClosedAfter30Seconds() {
    EmbeddedChannel client = new EmbeddedChannel();
    client.freezeTime();
    DnsServer.serveStream(client, () -> resolver("{}"));

    client.advanceTimeBy(29, TimeUnit.SECONDS);
    client.runPendingTasks();
    assertThat(client.isOpen()).isTrue();
    client.advanceTimeBy(1, TimeUnit.SECONDS);
    client.runPendingTasks();
    assertThat(client.isOpen()).isFalse();
  }

  @Test
  void aDatagramToASharedAddressKeepsEveryNameHoweverMany() {
    List<String> names = IntStream.range(0, 200).mapToObj(i -> "host" + i + ".test").toList();
    Resolver resolver =
        resolver("records: {" + String.join(": 'FD00:0::7', ", names) + ": 'fd00::7'}");

    Attempt attempt =
        resolver
            .identify(new InetSocketAddress(Hosts.literal("fd00::7"), 123), List.of())
            .draft("udp", Outcome.BLOCKED, "")
            .stamp(1, Instant.EPOCH);

    assertThat(attempt.host()).isEqualTo("fd00::7");
    assertThat(attempt.detail(Detail.ALIASES).split(",")).containsExactlyElementsOf(names);
  }
}
