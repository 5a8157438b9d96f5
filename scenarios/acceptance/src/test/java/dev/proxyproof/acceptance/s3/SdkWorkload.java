package dev.proxyproof.acceptance.s3;

import dev.proxyproof.testing.Command;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache.ProxyConfiguration;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ChecksumMode;

/** A program that uses the AWS SDK with its default credential and region chains. */
final class SdkWorkload {
  private SdkWorkload() {}

  static List<String> command(String job) {
    return List.of(
        Command.java(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        SdkWorkload.class.getName(),
        job);
  }

  public static void main(String[] arguments) {
    if (arguments[0].equals("read")) {
      read();
    } else {
      transfer();
      transferInParts();
      System.out.println("done");
    }
    // The SDK's idle threads would keep the JVM alive for a minute.
    System.exit(0);
  }

  private static void read() {
    ProxyConfiguration proxy =
        ProxyConfiguration.builder().endpoint(URI.create(System.getenv("CLIENT_PROXY"))).build();
    try (S3Client s3 =
        S3Client.builder()
            .httpClientBuilder(ApacheHttpClient.builder().proxyConfiguration(proxy))
            .build()) {
      System.out.println(
          s3.getObjectAsBytes(r -> r.bucket("infra").key("hello.txt")).asUtf8String());
    }
  }

  private static void transfer() {
    byte[] data = random(300_000);
    try (S3Client s3 = S3Client.create()) {
      for (ChecksumAlgorithm algorithm :
          List.of(ChecksumAlgorithm.CRC32, ChecksumAlgorithm.CRC32_C, ChecksumAlgorithm.SHA256)) {
        String key = "a b+c/" + algorithm;
        s3.putObject(
            r -> r.bucket("infra").key(key).checksumAlgorithm(algorithm),
            RequestBody.fromBytes(data));
        same(
            data,
            s3.getObjectAsBytes(r -> r.bucket("infra").key(key).checksumMode(ChecksumMode.ENABLED))
                .asByteArray());
      }
    }
  }

  /** This client also downloads by part number. */
  private static void transferInParts() {
    byte[] data = random(9 << 20);
    try (S3AsyncClient s3 = S3AsyncClient.builder().multipartEnabled(true).build()) {
      s3.putObject(r -> r.bucket("infra").key("big"), AsyncRequestBody.fromBytes(data)).join();
      same(
          data,
          s3.getObject(r -> r.bucket("infra").key("big"), AsyncResponseTransformer.toBytes())
              .join()
              .asByteArray());
    }
  }

  private static byte[] random(int length) {
    byte[] data = new byte[length];
    new Random(length).nextBytes(data);
    return data;
  }

  private static void same(byte[] sent, byte[] received) {
    if (!Arrays.equals(sent, received)) {
      throw new AssertionError("other bytes came back");
    }
  }
}
