package dev.proxyproof.benchmark;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a run stands on: a scratch folder, nginx as the origin, and the programs' paths. */
public final class OriginServer implements AutoCloseable {
  /** The origin's port. The run has a network namespace to itself, so it is free. */
  public static final int ORIGIN = 8080;

  /** The text of the origin's small file. */
  public static final String SMALL = "x".repeat(1024);

  static final int SECURE_ORIGIN = 8443;
  static final long MEDIUM = 512 << 20;
  static final long LARGE = 2L << 30;
  static final Path ROOT = Path.of("").toAbsolutePath();
  static final Path JAR = ROOT.resolve("scenarios/jar/target/proxyproof.jar");
  static final Path LAUNCHER = ROOT.resolve("proxyproof");
  static final Path CLASSES = ROOT.resolve("scenarios/benchmarks/target/classes");
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private final Path scratch;
  private final Child nginx;
  private int port = 9000;

  OriginServer() throws IOException, InterruptedException {
    if (NetworkInterface.networkInterfaces()
        .anyMatch(
            each -> !each.getName().equals("lo") && each.inetAddresses().findAny().isPresent())) {
      throw new IllegalStateException("this needs a network namespace with no way out");
    }
    scratch = open(Files.createTempDirectory("proxyproof-benchmark"));
    Files.writeString(scratch.resolve("small"), SMALL);
    Child.run("truncate", "-s", MEDIUM, scratch.resolve("medium"));
    Child.run("truncate", "-s", LARGE, scratch.resolve("large"));
    Child.run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-subj",
        "/CN=origin",
        "-keyout",
        scratch.resolve("key.pem"),
        "-out",
        scratch.resolve("certificate.pem"));
    Path config =
        Files.writeString(
            scratch.resolve("nginx.conf"),
            """
            daemon off;
            master_process off;
            pid nginx.pid;
            events { worker_connections 16000; }
            http {
              access_log off;
              client_body_temp_path body;
              sendfile on;
              keepalive_requests 100000000;
              client_header_timeout 300s;
              ssl_protocols TLSv1.3;
              ssl_certificate certificate.pem;
              ssl_certificate_key key.pem;
              server {
                listen 127.0.0.1:%d backlog=8192;
                listen 127.0.0.1:%d ssl;
                root .;
                try_files $uri /small;
              }
            }
            """
                .formatted(ORIGIN, SECURE_ORIGIN));
    nginx =
        new Child(
            words("taskset", "-c", 1, "nginx", "-e", "stderr", "-p", scratch, "-c", config),
            ORIGIN);
    Wire.await(nginx).close();
  }

  Child nginx() {
    return nginx;
  }

  int nextPort() {
    return port++;
  }

  /** A new folder that a peer can write after it has dropped its privileges. */
  Path folder() throws IOException {
    return open(Files.createTempDirectory(scratch, "peer"));
  }

  /** Starts a proxy on core 0, away from the origin and the clients, and waits for it. */
  Child pinned(Peer peer) throws IOException, InterruptedException {
    return started(peer, "0");
  }

  Child started(Peer peer, String cores) throws IOException, InterruptedException {
    int chosen = nextPort();
    Child child = new Child(words("taskset", "-c", cores, peer.server(chosen, folder())), chosen);
    Wire.await(child).close();
    return child;
  }

  /** The jars of this JVM's class path whose names start with one of the alternatives. */
  static List<String> jars(String names) {
    return Stream.of(System.getProperty("java.class.path").split(":"))
        .filter(path -> path.matches(".*/(" + names + ")[^/]*\\.jar"))
        .toList();
  }

  /** A command's words. A list among them is spread out. */
  static List<String> words(Object... parts) {
    return Stream.of(parts)
        .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
        .map(String::valueOf)
        .toList();
  }

  private static Path open(Path folder) throws IOException {
    return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  @Override
  public void close() throws IOException {
    nginx.close();
    try (Stream<Path> all = Files.walk(scratch)) {
      for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(each);
      }
    }
  }
}
