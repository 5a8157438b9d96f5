package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.proxyproof.Lab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache.ProxyConfiguration;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Each client reads one object under its real name, set up rightly and wrongly. */
class JavaClientsTest {
  private static final String URL = "https://infra.s3.amazonaws.com/bootstrap.ign";
  private static final String FROM_FETCH = "from +\\S+JavaClientsTest\\$Client\\$\\d+\\.fetch\\(";
  private static final Lab.Builder LAB =
      Lab.builder()
          .yaml("s3: {buckets: {infra: {public: true, objects: {bootstrap.ign: hello}}}}")
          .capture();

  enum Client {
    URL_CONNECTION("NO_PROXY") {
      @Override
      String fetch(boolean right) throws Exception {
        var url = URI.create(URL).toURL();
        try (var in =
            (right ? url.openConnection() : url.openConnection(Proxy.NO_PROXY)).getInputStream()) {
          return new String(in.readAllBytes(), UTF_8);
        }
      }
    },
    JDK("NO_PROXY") {
      @Override
      String fetch(boolean right) throws Exception {
        return jdk(right)
            .send(HttpRequest.newBuilder(URI.create(URL)).build(), BodyHandlers.ofString())
            .body();
      }
    },
    JDK_ASYNC("NO_PROXY") {
      @Override
      String fetch(boolean right) throws Exception {
        return jdk(right)
            .sendAsync(HttpRequest.newBuilder(URI.create(URL)).build(), BodyHandlers.ofString())
            .get()
            .body();
      }
    },
    OKHTTP("OkHttpClient") {
      @Override
      String fetch(boolean right) throws Exception {
        try (Response response =
            okHttp(right).newCall(new Request.Builder().url(URL).build()).execute()) {
          return response.body().string();
        }
      }
    },
    OKHTTP_ASYNC("OkHttpClient") {
      @Override
      String fetch(boolean right) throws Exception {
        CompletableFuture<String> body = new CompletableFuture<>();
        Callback callback =
            new Callback() {
              @Override
              public void onResponse(Call call, Response response) throws IOException {
                body.complete(response.body().string());
              }

              @Override
              public void onFailure(Call call, IOException e) {
                body.completeExceptionally(e);
              }
            };
        okHttp(right).newCall(new Request.Builder().url(URL).build()).enqueue(callback);
        return body.get();
      }
    },
    APACHE_5("useSystemProperties()") {
      @Override
      String fetch(boolean right) throws Exception {
        try (var client = right ? HttpClients.createSystem() : HttpClients.createDefault()) {
          return client.execute(new HttpGet(URL), new BasicHttpClientResponseHandler());
        }
      }
    },
    APACHE_5_ASYNC("useSystemProperties()") {
      @Override
      String fetch(boolean right) throws Exception {
        try (var client =
            right ? HttpAsyncClients.createSystem() : HttpAsyncClients.createDefault()) {
          client.start();
          return new String(
              client.execute(SimpleRequestBuilder.get(URL).build(), null).get().getBodyBytes(),
              UTF_8);
        }
      }
    },
    REACTOR_NETTY("proxyWithSystemProperties()") {
      @Override
      String fetch(boolean right) {
        var client = reactor.netty.http.client.HttpClient.create();
        return (right ? client.proxyWithSystemProperties() : client)
            .get()
            .uri(URL)
            .responseContent()
            .aggregate()
            .asString()
            .block();
      }
    },
    AWS_SYNC("ProxyConfiguration") {
      @Override
      String fetch(boolean right) {
        var proxy =
            ProxyConfiguration.builder()
                .useSystemPropertyValues(right)
                .useEnvironmentVariableValues(false);
        try (S3Client s3 =
            S3Client.builder()
                .httpClientBuilder(ApacheHttpClient.builder().proxyConfiguration(proxy.build()))
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build()) {
          return s3.getObjectAsBytes(r -> r.bucket("infra").key("bootstrap.ign")).asUtf8String();
        }
      }
    },
    AWS_NETTY("ProxyConfiguration") {
      @Override
      String fetch(boolean right) throws Exception {
        var proxy =
            software.amazon.awssdk.http.nio.netty.ProxyConfiguration.builder()
                .useSystemPropertyValues(right)
                .useEnvironmentVariableValues(false);
        var loops =
            software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup.builder()
                .numberOfThreads(1)
                .build();
        try (S3AsyncClient s3 =
            S3AsyncClient.builder()
                .httpClientBuilder(
                    NettyNioAsyncHttpClient.builder()
                        .eventLoopGroup(loops)
                        .proxyConfiguration(proxy.build()))
                .overrideConfiguration(c -> c.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build()) {
          return s3.getObject(
                  r -> r.bucket("infra").key("bootstrap.ign"), AsyncResponseTransformer.toBytes())
              .get()
              .asUtf8String();
        } finally {
          loops.eventLoopGroup().shutdownGracefully(0, 5, TimeUnit.SECONDS);
        }
      }
    };

    final String remedy;

    Client(String remedy) {
      this.remedy = remedy;
    }

    abstract String fetch(boolean right) throws Exception;

    static HttpClient jdk(boolean right) {
      return right
          ? HttpClient.newHttpClient()
          : HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    }

    static OkHttpClient okHttp(boolean right) {
      return right ? new OkHttpClient() : new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
    }
  }

  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  @ParameterizedTest
  @EnumSource
  void aRightSetUpPasses(Client client) throws Exception {
    try (Lab lab = LAB.start()) {
      assertThat(client.fetch(true)).isEqualTo("hello");

      assertThat(lab).fetched("*.amazonaws.com").withPath("/bootstrap.ign").viaProxy().times(1);
      assertThat(lab).hasNoBypass().passes();
      assertThat(Failures.of(() -> assertThat(lab).neverContacted("*.amazonaws.com")))
          .containsPattern(FROM_FETCH);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrongOneIsABypassFromTheCallersLine(Client client) {
    try (Lab lab = LAB.start()) {
      assertThatException().isThrownBy(() -> client.fetch(false));

      assertThat(Failures.of(assertThat(lab)::hasNoBypass))
          .matches(
              "(?s)BYPASS  infra\\.s3\\.\\S*amazonaws\\.com:443 was dialled directly and blocked.*")
          .containsPattern(FROM_FETCH)
          .contains(client.remedy);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrongOneFailsEvenWhereTheNetworkLetsItThrough(Client client) throws Exception {
    try (Lab lab = LAB.start()) {
      lab.update(s -> s.set("network.direct", "open"));

      assertThat(client.fetch(false)).isEqualTo("hello");

      assertThat(Failures.of(assertThat(lab).fetched("*.amazonaws.com")::viaProxy))
          .startsWith("BYPASS  ");
    }
  }
}
