package dev.proxyproof.internal.engine.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.engine.upstream.NextHop;
import dev.proxyproof.internal.net.ServerUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForwardedUrlsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://a.test      | /mock/b?c                      | /b?c
          https://a.test      | /mock?c                        | /?c
          https://a.test      | /mockery                       | /mockery
          https://a.test      | /mock//b.test                  | /mock//b.test
          https://a.test      | b/c                            | b/c
          https://a.test      | http://a.test/mock/b           | https://a.test/b
          https://a.test      | https://a.test/mock/b          | https://a.test/b
          https://a.test      | //a.test/mock/b                | //a.test/b
          https://a.test      | http://a.test:8080/mock/b      | https://a.test/b
          https://a.test      | http://127.0.0.1:8080/mock/b   | https://a.test/b
          https://a.test:5000 | http://a.test:5000/mock/v2/    | https://a.test:5000/v2/
          https://a.test      | http://a.test:80/b             | http://a.test:80/b
          https://a.test      | http://b.test/mock/b           | http://b.test/mock/b
          http://a.test       | https://a.test/mock/b          | https://a.test/b
          http://a.test:5000  | http://a.test/b                | http://a.test/b
          """)
  void hidesTheServersOwnUrl(String site, String given, String seen) {
    ServerUrl client = ServerUrl.parse(site);
    NextHop hop = NextHop.to(ServerUrl.parse("http://127.0.0.1:8080/mock"));

    assertThat(new ForwardedUrls(hop, client.scheme(), client.endpoint()).asTheClientKnowsIt(given))
        .isEqualTo(seen);
  }
}
