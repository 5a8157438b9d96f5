package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.Lab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Labs without capture are ordinary embedded servers. */
class PlainLabTest {
  private static final String URL = "https://example.com/a";

  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  private static String get(Lab through, Lab trusting) throws IOException {
    OkHttpClient client =
        new OkHttpClient.Builder()
            .proxy(new Proxy(Proxy.Type.HTTP, through.proxyAddress()))
            .sslSocketFactory(trusting.sslContext().getSocketFactory(), trusting.trustManager())
            .build();
    try (Response response = client.newCall(new Request.Builder().url(URL).build()).execute()) {
      return response.body().string();
    }
  }

  @Test
  void severalRunAtOnceEachWithItsOwnJournalAndCa() throws Exception {
    try (Lab one = Lab.builder().page(URL, "1").start();
        Lab two = Lab.builder().page(URL, "2").intercept().start()) {
      assertThat(get(one, one) + get(two, two) + get(two, two)).isEqualTo("122");

      assertThat(one.attempts()).hasSize(2);
      assertThat(two.attempts()).hasSize(4);
      assertThatThrownBy(() -> get(one, two)).isInstanceOf(SSLHandshakeException.class);
      assertThat(one.trustStore().size()).isEqualTo(2);
      assertThat(System.getProperty("https.proxyHost")).isNull();
    }
  }

  @Test
  void aClosedLabKeepsItsJournalAndRefusesAllElse() throws IOException {
    Lab lab = Lab.builder().page(URL, "1").start();
    InetSocketAddress address = lab.proxyAddress();
    get(lab, lab);

    lab.close();
    lab.close();

    assertThat(lab).fetched("example.com");
    assertThatIllegalStateException().isThrownBy(lab::proxyUri).withMessageContaining("closed");
    assertThatThrownBy(() -> new Socket(address.getAddress(), address.getPort()).close())
        .isInstanceOf(ConnectException.class);
  }
}
