package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing is answered that was not recorded. */
class LostEntryTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET http://sim.test/ HTTP/1.1\r\nHost: sim.test\r\n\r\n",
        "GET http://169.254.169.254/ HTTP/1.1\r\nHost: 169.254.169.254\r\n\r\n",
        "CONNECT sim.test:443 HTTP/1.1\r\n\r\n",
        "\0"
      })
  void theClientGetsAResetInPlaceOfItsAnswer(String request) throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = bench.proxy()) {
      bench.journal.subscribe(
          entry -> {
            throw new UncheckedIOException(new IOException("full"));
          });

      assertThatThrownBy(() -> wire.send(request).take(1)).isInstanceOf(SocketException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://sim.test/", "http://169.254.169.254/", "http://sim.test/slow"})
  void aBufferedEntryIsStoredBeforeItsAnswer(String url) throws Exception {
    try (Bench bench = new Bench("faults: [{path: /slow, throttle: 100000}]");
        Wire wire = bench.proxy()) {
      bench.journal.subscribe(
          new Journal.BufferingSink() {
            @Override
            public void accept(Entry entry) {}

            @Override
            public void buffer(Entry entry) {}

            @Override
            public void flush() {
              throw new UncheckedIOException(new IOException("full"));
            }
          });

      assertThatThrownBy(() -> wire.send(Wire.get(url)).take(1))
          .isInstanceOf(SocketException.class);
    }
  }
}
