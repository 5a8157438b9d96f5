package dev.proxyproof.internal.serve;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.net.Hosts;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeOptionsTest {
  private static @Nullable InetAddress address(@Nullable String text) {
    return text == null ? null : Hosts.literal(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      PLAIN | | | | lo | add --gateway
      GATEWAY | | | | no-such-link | no 'no-such-link' has an address
      GATEWAY | 127.0.0.1 | | | | cannot reach loopback
      CONTAINER | | 10.0.0.1 | | | drop --bind and --advertise
      PLAIN | | 0.0.0.0 | | | no wildcard
      PLAIN | | | 3128 | | the proxy has port 3128
      """)
  void refusesWhatCouldNotWork(
      ServeOptions.Mode mode,
      @Nullable String bind,
      @Nullable String advertise,
      @Nullable Integer controlPort,
      @Nullable String link,
      String message) {
    List<String> links = link == null ? List.of() : List.of(link);

    assertThatThrownBy(
            () ->
                new ServeOptions(
                    mode,
                    address(bind),
                    address(advertise),
                    3128,
                    null,
                    null,
                    controlPort,
                    links,
                    null,
                    null,
                    null,
                    null))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }
}
