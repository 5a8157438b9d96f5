package dev.proxyproof.acceptance.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients against a server of the user's, which {@code forward} puts behind a real name. */
class ForwardClientsTest {
  @TempDir Path dir;

  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  /** The registry speaks plain HTTP, and names the next URL at each step of an upload. */
  @Test
  void aPushToARegistryStaysOnHttps() throws Exception {
    String address = "127.0.44.4:5000";
    Files.writeString(
        dir.resolve("registry.yaml"),
        "{version: 0.1, storage: {inmemory: {}}, http: {addr: '%s'}}".formatted(address));
    Command.of("tar", "-cf", "layer.tar", "registry.yaml").in(dir).output();
    Process registry =
        Command.of(Needs.tool("servers/usr/bin/docker-registry"), "serve", "registry.yaml")
            .in(dir)
            .builder()
            .redirectErrorStream(true)
            .redirectOutput(dir.resolve("registry.log").toFile())
            .start();
    try {
      Command.of("curl", "-s", "--retry", 30, "--retry-delay", 1, "--retry-connrefused", address)
          .output();

      Run run =
          Run.of(
              dir,
              "web: {registry.test: {forward: 'http://%s'}}".formatted(address),
              "--",
              Needs.program("skopeo"),
              "copy",
              "tarball:" + dir.resolve("layer.tar"),
              "docker://registry.test/team/app:1");

      assertThat(run.exit()).as(run.err()).isZero();
      assertThat(run.attempts())
          .filteredOn(attempt -> attempt.path("method").asText().matches("POST|PATCH|PUT"))
          .hasSizeGreaterThan(3)
          .allMatch(attempt -> attempt.path("scheme").asText().equals("https"));
    } finally {
      registry.destroyForcibly().waitFor();
    }
  }

  @Test
  void aMockGetsTheOtherAwsServicesWhileS3AndStsStayTheLabs() throws Exception {
    String python = Needs.program("python3");
    Needs.that(Command.of(python, "-c", "import boto3").run().exit() == 0, "boto3 is missing");
    HttpServer mock =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    mock.createContext(
        "/",
        exchange -> {
          String host = exchange.getRequestHeaders().getFirst("Host");
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write(("{\"SecretString\": \"" + host + "\"}").getBytes(UTF_8));
          exchange.close();
        });
    mock.start();
    try {
      Run run =
          Run.of(
              dir,
              """
              web: {"*.amazonaws.com": {forward: "http://127.0.0.1:%d"}}
              s3: {buckets: {infra: {objects: {motd: hello}}}}
              run: {env: {AWS_DEFAULT_REGION: us-east-1, AWS_METADATA_SERVICE_TIMEOUT: 30}}
              """
                  .formatted(mock.getAddress().getPort()),
              "--strict",
              "--",
              python,
              "-c",
              """
              from boto3 import client
              print(client("secretsmanager").get_secret_value(SecretId="a")["SecretString"])
              print(client("s3").get_object(Bucket="infra", Key="motd")["Body"].read().decode())
              print(client("sts").get_caller_identity()["Arn"])
              """);

      assertThat(run.exit()).as(run.err()).isZero();
      assertThat(run.out())
          .startsWith("secretsmanager.us-east-1.amazonaws.com\nhello\narn:aws:sts:");
    } finally {
      mock.stop(0);
    }
  }
}
