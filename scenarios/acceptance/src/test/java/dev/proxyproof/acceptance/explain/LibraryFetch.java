package dev.proxyproof.acceptance.explain;

import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A workload: one call to a URL by a Java library, as the library comes. */
final class LibraryFetch {
  private LibraryFetch() {}

  public static void main(String[] arguments) {
    URI url = URI.create(arguments[1]);
    String login = System.getenv("LOGIN");
    if (login != null) {
      String[] parts = login.split(":", 2);
      Authenticator.setDefault(
          new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
              return new PasswordAuthentication(parts[0], parts[1].toCharArray());
            }
          });
    }
    int status = 0;
    try {
      switch (arguments[0]) {
        case "fabric8" -> fabric8(url);
        case "aws-sdk" -> awsSdk(url);
        default -> grpc(url);
      }
    } catch (RuntimeException e) {
      System.err.println(e);
      status = 1;
    }
    // The libraries' threads would keep the JVM alive.
    System.exit(status);
  }

  private static void fabric8(URI url) {
    ConfigBuilder config =
        new ConfigBuilder().withMasterUrl(url.toString()).withRequestRetryBackoffLimit(0);
    try (KubernetesClient client =
        new KubernetesClientBuilder().withConfig(config.build()).build()) {
      client.raw("/lib");
    }
  }

  private static void awsSdk(URI url) {
    try (S3Client s3 =
        S3Client.builder()
            .endpointOverride(url)
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(AnonymousCredentialsProvider.create())
            .overrideConfiguration(it -> it.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build()) {
      s3.headBucket(it -> it.bucket("lib"));
    }
  }

  private static void grpc(URI url) {
    boolean secure = url.getScheme().equals("https");
    ManagedChannel channel =
        Grpc.newChannelBuilder(
                url.getAuthority() + (url.getPort() > 0 ? "" : secure ? ":443" : ":80"),
                secure ? TlsChannelCredentials.create() : InsecureChannelCredentials.create())
            .build();
    MethodDescriptor.Marshaller<InputStream> bytes =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(InputStream value) {
            return value;
          }

          @Override
          public InputStream parse(InputStream stream) {
            return stream;
          }
        };
    ClientCalls.blockingUnaryCall(
        channel,
        MethodDescriptor.newBuilder(bytes, bytes)
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("lib/Get")
            .build(),
        CallOptions.DEFAULT.withDeadlineAfter(20, TimeUnit.SECONDS),
        InputStream.nullInputStream());
  }
}
