package dev.proxyproof.benchmark;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLContext;

/** The time from starting a process to its first whole response, on both cores. */
final class StartUp {
  private static final int ROUNDS = 7;
  static final String BUCKET = "infra.s3.amazonaws.com";

  private final OriginServer site;
  private final Table table;
  private final Samples cold = new Samples("ms");
  private final Samples further = new Samples("ms");
  private final Samples https = new Samples("ms");
  private final Samples serve = new Samples("ms");
  private final Samples whole = new Samples("ms");
  private final Samples bare = new Samples("ms");

  StartUp(OriginServer site, Table table) {
    this.site = site;
    this.table = table;
  }

  void run() throws Exception {
    // The first runs fill the page cache, the launcher's class archive and this JVM's TLS.
    for (int i = 0; i < 3; i++) {
      https();
      whole(OriginServer.LAUNCHER);
      serve();
    }
    for (int round = 1; round <= ROUNDS; round++) {
      System.err.println("start-up, round " + round);
      for (Peer peer : List.of(Peer.PROXYPROOF, Peer.LITTLEPROXY, Peer.WIREMOCK)) {
        embedded(peer);
      }
      https.add(Peer.PROXYPROOF, https());
      serve.add(Peer.PROXYPROOF, serve());
      double launched = whole(OriginServer.LAUNCHER);
      whole.add(Peer.PROXYPROOF, launched);
      bare.add(Peer.LAUNCHER, launched);
      bare.add(Peer.PROXYPROOF, whole(List.of(OriginServer.JAVA, "-jar", OriginServer.JAR)));
    }
    table.add("cold JVM to first response, embedded", cold, Peer.LITTLEPROXY);
    table.add(
        "the same for `./proxyproof serve --out`",
        serve.beside(cold, Peer.LITTLEPROXY),
        Peer.LITTLEPROXY);
    table.add(
        "embedded, with HTTPS to the fake S3", https.beside(cold, Peer.WIREMOCK), Peer.WIREMOCK);
    table.add("a further lab: start, one request, close", further, Peer.LITTLEPROXY);
    table.add(
        "`./proxyproof run -- curl https://…`, whole",
        whole.beside(cold, Peer.WIREMOCK),
        Peer.WIREMOCK);
    table.add("the same by `java -jar`", bare, Peer.LAUNCHER);
  }

  private void embedded(Peer peer) throws IOException {
    int port = site.nextPort();
    List<String> command = peer.embedded(port, site.folder());
    long start = System.nanoTime();
    try (Child host = new Child(command, port);
        Wire wire = new Wire(Integer.parseInt(host.line("port")))) {
      wire.forwarded();
      cold.add(peer, since(start));
      host.process.getOutputStream().close();
      further.add(peer, Double.parseDouble(host.line("further")));
    }
  }

  private double https() throws IOException, GeneralSecurityException {
    List<String> command = OriginServer.words(Peer.PROXYPROOF.embedded(0, site.folder()), "s3");
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
    long start = System.nanoTime();
    try (Child host = new Child(command, 0);
        Wire wire = new Wire(Integer.parseInt(host.line("port")))) {
      Wire.ok(wire.tunnel(BUCKET + ":443").secure(context, BUCKET).request("GET /small", BUCKET));
      return since(start);
    }
  }

  private double serve() throws IOException, InterruptedException {
    int port = site.nextPort();
    List<String> command = Peer.PROXYPROOF.server(port, site.folder());
    long start = System.nanoTime();
    try (Child lab = new Child(command, port);
        Wire wire = Wire.await(lab)) {
      wire.forwarded();
      return since(start);
    }
  }

  private double whole(Object program) throws IOException, InterruptedException {
    Path out = site.folder();
    long start = System.nanoTime();
    Child.run(program, "run", "--out", out, "--", "curl", "-s", "https://example.com/");
    return since(start);
  }

  private static double since(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
