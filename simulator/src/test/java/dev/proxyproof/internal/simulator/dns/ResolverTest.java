package dev.proxyproof.internal.simulator.dns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.journal.Outcome;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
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
        name -> name.equals(Resolver.PROXY_HOST) ? List.of(Hosts.literal("198.18.0.1")) : null,
        name -> false);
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
