package dev.proxyproof.internal.placement.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.policy.NetworkSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeasesTest {
  @TempDir Path folder;

  private Leases open(String clients) throws IOException {
    NetworkSettings network = Binder.bind("clients: " + clients, NetworkSettings.class);
    return new Leases(folder.resolve("leases"), folder.resolve("names"), network::clients);
  }

  @Test
  void clonesGetNamesOfTheirOwnAndKeepThemAfterARestart() throws IOException {
    Leases first = open("{}");
    first.add("10.7.0.2", "02:00:00:00:00:02", "localhost");
    first.add("10.7.0.2", "02:00:00:00:00:02", "Debian");
    first.add("10.7.0.3", "02:00:00:00:00:03", "debian");
    first.add("10.7.0.2", "02:00:00:00:00:02", "renamed");
    // dnsmasq leaves a name with the last that gave it.
    Files.writeString(
        folder.resolve("leases"),
        """
        9 02:00:00:00:00:03 10.7.0.3 debian *
        9 02:00:00:00:00:02 10.7.0.2 * *
        """);

    for (Leases leases : List.of(first, open("{}"))) {
      assertThat(Stream.of("10.7.0.2", "10.7.0.3").map(leases::nameAt))
          .containsExactly("debian", "debian-020000000003");
    }
  }

  @Test
  void aMachineCannotPassForAListedOneOrForItsAddressesLastHolder() throws IOException {
    Leases leases = open("{one: {mac: '02:00:00:00:00:01'}, two: {}}");
    leases.add("10.7.0.1", "02:00:00:00:00:01", "other");
    leases.add("10.7.0.2", "02:00:00:00:00:02", "two");
    leases.add("10.7.0.3", "02:00:00:00:00:03", "one");
    assertThat(Stream.of("10.7.0.1", "10.7.0.2", "10.7.0.3").map(leases::nameAt))
        .containsExactly("one", "two", "one-020000000003");

    leases.add("10.7.0.2", "02:00:00:00:00:04", "");
    assertThat(leases.nameAt("10.7.0.2")).isNull();
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    Files.writeString(folder.resolve("leases"), "what is this\n");

    assertThatThrownBy(() -> open("{}"))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("leases is damaged");
  }
}
