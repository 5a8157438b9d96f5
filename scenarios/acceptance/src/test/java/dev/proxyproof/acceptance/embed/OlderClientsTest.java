package dev.proxyproof.acceptance.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.proxyproof.Lab;
import dev.proxyproof.testing.Needs;
import java.net.URL;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Each library's client is told from one that was built under capture. */
class OlderClientsTest {
  private static final String URL = "https://a.test/";

  private static Arguments library(String name, Supplier<ThrowingCallable> build) {
    return Arguments.of(name, build);
  }

  static Stream<Arguments> libraries() {
    return Stream.of(
        library(
            "OkHttp",
            () -> {
              var client = new okhttp3.OkHttpClient();
              return () ->
                  client.newCall(new okhttp3.Request.Builder().url(URL).build()).execute().close();
            }),
        library(
            "Apache HttpClient 4",
            () -> {
              var client = org.apache.http.impl.client.HttpClients.createSystem();
              return () -> client.execute(new org.apache.http.client.methods.HttpGet(URL)).close();
            }),
        library(
            "Apache HttpClient 5",
            () -> {
              var client = org.apache.hc.client5.http.impl.classic.HttpClients.createSystem();
              return () ->
                  client.execute(
                      new org.apache.hc.client5.http.classic.methods.HttpGet(URL), response -> "");
            }),
        library(
            "AWS SDK",
            () -> {
              var client =
                  S3Client.builder()
                      .httpClientBuilder(ApacheHttpClient.builder())
                      .region(Region.US_EAST_1)
                      .credentialsProvider(AnonymousCredentialsProvider.create())
                      .overrideConfiguration(
                          it -> it.retryStrategy(retries -> retries.maxAttempts(1)))
                      .build();
              return () -> {
                try (client) {
                  client.listBuckets();
                }
              };
            }),
        library(
            "AWS SDK",
            () -> {
              var client =
                  S3AsyncClient.builder()
                      .httpClientBuilder(NettyNioAsyncHttpClient.builder())
                      .region(Region.US_EAST_1)
                      .credentialsProvider(AnonymousCredentialsProvider.create())
                      .overrideConfiguration(
                          it -> it.retryStrategy(retries -> retries.maxAttempts(1)))
                      .build();
              return () -> client.listBuckets().join();
            }));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("libraries")
  void theRemedyNamesIt(String name, Supplier<ThrowingCallable> build) {
    Needs.sealed();
    ThrowingCallable older = build.get();
    try (Lab lab = Lab.builder().capture().start()) {
      var unused = catchThrowable(build.get());
      assertThat(lab.attempts()).isNotEmpty();
      assertThat(lab.recording().journal()).doesNotContain("older-client");

      lab.reset();
      assertThat(catchThrowable(older)).isNotNull();
      assertThat(lab.verdict().toString())
          .contains("a client (" + name + ") was built before the lab started");
    }
  }
}
