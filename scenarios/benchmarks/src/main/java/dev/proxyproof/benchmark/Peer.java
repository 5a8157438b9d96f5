package dev.proxyproof.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The proxies that are measured, and how each is started. */
enum Peer {
  PROXYPROOF("proxyproof"),
  LITTLEPROXY("LittleProxy"),
  WIREMOCK("WireMock"),
  MOCKSERVER("MockServer"),
  SQUID("Squid"),
  /** The limit: the client talks to nginx itself. */
  NO_PROXY("no proxy"),
  LAUNCHER("the launcher");

  private final String title;

  Peer(String title) {
    this.title = title;
  }

  /** A proxy on this port that logs each request into the folder, where it can. */
  List<String> server(int port, Path folder) throws IOException {
    return switch (this) {
      case PROXYPROOF -> OriginServer.words(OriginServer.LAUNCHER, serve(port, folder));
      case SQUID -> OriginServer.words("squid", "-N", "-f", squidConfig(port, folder));
      case LITTLEPROXY, WIREMOCK -> embedded(port, folder);
      case MOCKSERVER -> mockServer(port, folder);
      case NO_PROXY, LAUNCHER -> throw new IllegalStateException(title + " is no server");
    };
  }

  /** A JVM with default flags and only this peer's jars, whose main class embeds it. */
  List<String> embedded(int port, Path folder) {
    String main =
        Peer.class.getPackageName() + ".hosts." + (this == PROXYPROOF ? "Lab" : title) + "Host";
    List<String> jars =
        switch (this) {
          case PROXYPROOF -> List.of(OriginServer.JAR.toString());
          case WIREMOCK -> OriginServer.jars("wiremock");
          default -> OriginServer.jars("littleproxy|netty|guava|failureaccess|commons-lang3|slf4j");
        };
    String classPath = String.join(":", OriginServer.words(OriginServer.CLASSES, jars));
    return OriginServer.words(OriginServer.JAVA, "-cp", classPath, main, port, folder);
  }

  static List<String> serve(int port, Path folder) throws IOException {
    Path scenario =
        Files.writeString(
            folder.resolve("scenario.yaml"),
            """
            proxy: {upstream: [127.0.0.1]}
            web: {%s: {/small: {file: ../small}}}
            s3: {buckets: {infra: {public: true, objects: {medium: {file: ../medium}}}}}
            """
                .formatted(SecureFetches.HOST));
    return OriginServer.words(
        "serve", scenario, "--proxy-port", port, "--dns-port", 0, "--out", folder.resolve("out"));
  }

  private static List<String> mockServer(int port, Path folder) throws IOException {
    Path stubs =
        Files.writeString(
            folder.resolve("stubs.json"),
            """
            [{"httpRequest": {"path": "/small", "secure": true}, "httpResponse": {"body": "%s"}}]
            """
                .formatted(OriginServer.SMALL));
    return OriginServer.words(
        OriginServer.JAVA,
        "-cp",
        Files.readString(
            OriginServer.ROOT.resolve("scenarios/benchmarks/mockserver/target/classpath")),
        "-Dmockserver.initializationJsonPath=" + stubs,
        "org.mockserver.cli.Main",
        "-serverPort",
        port,
        "-logLevel",
        "WARN");
  }

  private static Path squidConfig(int port, Path folder) throws IOException {
    return Files.writeString(
        folder.resolve("squid.conf"),
        """
        http_port 127.0.0.1:%d
        http_access allow all
        cache deny all
        access_log stdio:%s/access.log
        cache_log /dev/null
        pid_filename none
        pinger_enable off
        max_filedescriptors 16384
        visible_hostname squid.test
        dns_nameservers 127.0.0.1
        """
            .formatted(port, folder));
  }

  @Override
  public String toString() {
    return title;
  }
}
