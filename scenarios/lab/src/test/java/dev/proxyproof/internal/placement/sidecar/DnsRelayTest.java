package dev.proxyproof.internal.placement.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.net.Hosts;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

class DnsRelayTest {
  private static final byte[] FRAME = {0, 1, 42};

  @Test
  void idleClientsHoldUpNobodyAndOneTooManyIsClosed() throws IOException {
    try (Closer closer = new Closer()) {
      DnsRelay relay = closer.add(new DnsRelay(List.of(Hosts.LOOPBACK), (query, carrier) -> query));
      for (int i = 0; i < DnsRelay.MAX_STREAMS; i++) {
        Socket client = closer.add(dial(relay));
        client.getOutputStream().write(FRAME);
        assertThat(client.getInputStream().readNBytes(FRAME.length)).isEqualTo(FRAME);
      }

      assertThat(closer.add(dial(relay)).getInputStream().read()).isEqualTo(-1);
    }
  }

  private static Socket dial(DnsRelay relay) throws IOException {
    Socket client = new Socket(Hosts.LOOPBACK, relay.port());
    client.setSoTimeout(5_000);
    return client;
  }
}
