package dev.proxyproof.benchmark;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Mixed requests from 256 clients against a capturing lab with a 128 MiB heap and faults on. Each
 * path names its client and its errand, so the journal is held against the clients' own counts.
 */
final class Soak {
  private static final int CLIENTS = 256;
  private static final int PORT = 3128;
  private static final String CREDENTIALS = "alice:pw";
  private static final int FETCHES_PER_CURL = 50;
  private static final int ERRANDS_PER_CURL = 400;
  private static final String SCENARIO =
      """
      network: {direct: open}
      proxy:
        upstream: [127.0.0.1]
        deny: [denied.test]
        socks: true
        auth: {user: alice, password: pw, schemes: [negotiate, ntlm, digest, basic]}
      faults:
        - {host: busy.test, respond: {status: 503}}
        - {host: reset.test, reset: true}
        - {host: cut.test, truncate: 2}
        - {host: slow.test, delay: 5ms}
      web:
        site.test: &pages {"/*": {text: hello}}
        cut.test: *pages
        slow.test: *pages
        192.0.2.7: *pages
      expect:
        - {host: 192.0.2.7, route: direct}
      """;

  private enum Errand {
    FORWARDED(Wire.ORIGIN),
    TUNNELLED(Wire.ORIGIN),
    SIMULATED("site.test"),
    INSIDE("site.test"),
    DIRECT("192.0.2.7"),
    DENIED("denied.test"),
    BUSY("busy.test"),
    RESET("reset.test"),
    CUT("cut.test"),
    SLOW("slow.test");

    final String host;

    Errand(String host) {
      this.host = host;
    }
  }

  /** What curl does. Each fetch opens a tunnel of its own, and so logs in again. */
  private enum Login {
    DIGEST("-x proxy.lab.test:3128 --proxytunnel --proxy-digest"),
    NTLM("-x proxy.lab.test:3128 --proxytunnel --proxy-ntlm"),
    KERBEROS("-x proxy.lab.test:3128 --proxytunnel --proxy-negotiate"),
    SOCKS("-x socks5h://proxy.lab.test:1080");

    final String options;

    Login(String options) {
      this.options = options;
    }
  }

  private final OriginServer site;

  Soak(OriginServer site) {
    this.site = site;
  }

  void run() throws Exception {
    System.out.println(
        "| Requests | Through the proxy | Direct | Seconds | Resident MiB | Heap after GC, MiB | Counts that differ |");
    System.out.println("|---|---|---|---|---|---|---|");
    once(100_000);
    once(1_000_000);
  }

  private void once(int requests) throws Exception {
    Path folder = site.folder();
    Path scenario = Files.writeString(folder.resolve("scenario.yaml"), SCENARIO);
    Map<String, Long> sent = new ConcurrentHashMap<>();
    AtomicInteger left = new AtomicInteger(requests);
    // The lab tells its own traffic from the clients' by its group, which takes root to set.
    List<String> command =
        OriginServer.words(
            "setpriv",
            "--regid=31280",
            "--clear-groups",
            OriginServer.JAVA,
            "-Xmx128m",
            "-XX:+UseSerialGC",
            "-jar",
            OriginServer.JAR,
            "serve",
            scenario,
            "--container",
            "--out",
            folder);
    try (Child lab = new Child(command, PORT)) {
      Path settings = Path.of(lab.line("  . "));
      lab.line("ready");
      double seconds = Crowd.seconds(CLIENTS, client -> work(client, left, sent, settings));
      double resident = lab.residentMib();
      String classes =
          Child.run(
              OriginServer.JAVA.resolveSibling("jcmd"), lab.process.pid(), "GC.class_histogram");
      double heap =
          Double.parseDouble(classes.replaceFirst("(?s).*Total\\s+\\d+\\s+(\\d+).*", "$1"))
              / (1 << 20);
      lab.signal("TERM");
      lab.process.getInputStream().transferTo(OutputStream.nullOutputStream());
      Map<String, Long> seen = count(folder.resolve("journal.jsonl"));
      long differing =
          Stream.concat(sent.keySet().stream(), seen.keySet().stream())
              .distinct()
              .filter(key -> !Objects.equals(sent.get(key), seen.get(key)))
              .count();
      System.out.printf(
          Locale.ROOT,
          "| %,d | %,d | %,d | %.0f | %.0f | %.1f | %d of %,d |%n",
          requests,
          total(seen, "proxy"),
          total(seen, "direct"),
          seconds,
          resident,
          heap,
          differing,
          sent.size());
      if (differing > 0 || lab.process.waitFor() != 0) {
        throw new IllegalStateException(
            "the journal differs from the clients' counts, or the lab failed");
      }
    }
  }

  private static long total(Map<String, Long> counts, String route) {
    return counts.entrySet().stream()
        .filter(each -> each.getKey().startsWith(route))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static void work(int client, AtomicInteger left, Map<String, Long> sent, Path settings)
      throws IOException, InterruptedException {
    Random random = new Random(client);
    try (Wire kept = proxy();
        Wire inside = proxy().tunnel("site.test:80")) {
      for (int taken; (taken = left.getAndDecrement()) > 0; ) {
        if (random.nextInt(ERRANDS_PER_CURL) == 0 && taken > 2 * CLIENTS * FETCHES_PER_CURL) {
          left.addAndGet(1 - FETCHES_PER_CURL);
          curl(Login.values()[random.nextInt(Login.values().length)], client, sent, settings);
          continue;
        }
        Errand errand = Errand.values()[random.nextInt(Errand.values().length)];
        String path = "/" + errand + "-" + client;
        String absolute = "GET http://" + errand.host + path;
        int status =
            switch (errand) {
              case INSIDE -> inside.request("GET " + path, errand.host);
              case DIRECT ->
                  alone(new Wire(new InetSocketAddress(errand.host, 80)), "GET " + path, errand);
              case TUNNELLED -> alone(proxy().tunnel(errand.host), "GET " + path, errand);
              case RESET, CUT -> alone(proxy(), absolute, errand);
              default -> kept.request(absolute, errand.host);
            };
        String route = errand == Errand.DIRECT ? "direct" : "proxy";
        sent.merge(
            route + " " + (errand == Errand.TUNNELLED ? "tunnel" : path) + " " + status,
            1L,
            Long::sum);
      }
    }
  }

  private static Wire proxy() throws IOException {
    return new Wire(PORT).loggedIn(CREDENTIALS);
  }

  private static void curl(Login login, int client, Map<String, Long> sent, Path settings)
      throws IOException, InterruptedException {
    String path = "/" + login + "-" + client;
    String script =
        ". \"$0\"; curl -sS %s -U %s -H 'Connection: close' -o /dev/null -w '%%{http_code} ' 'http://site.test%s?[1-%d]'"
            .formatted(login.options, CREDENTIALS, path, FETCHES_PER_CURL);
    for (String status : Child.run("sh", "-c", script, settings).split(" ")) {
      sent.merge("proxy " + path + " " + status, 1L, Long::sum);
    }
  }

  /** One request on a connection of its own. 0 stands for an answer that was not whole. */
  private static int alone(Wire wire, String request, Errand errand) {
    try (wire) {
      return wire.request(request, errand.host);
    } catch (IOException e) {
      return 0;
    }
  }

  /** Counts each attempt at its closing entry, by what the journal says that the client got. */
  private static Map<String, Long> count(Path journal) throws IOException {
    Map<String, Long> seen = new HashMap<>();
    Map<String, String> open = new HashMap<>();
    long seq = 0;
    String kind = "";
    try (BufferedReader lines = Files.newBufferedReader(journal)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (Long.parseLong(field(line, "seq")) != ++seq) {
          throw new IllegalStateException("the journal has a gap at " + seq);
        }
        kind = field(line, "kind");
        boolean carriesRequests = kind.equals("tunnel") && field(line, "outcome").equals("served");
        boolean isChallenge = field(line, "auth").matches("absent|begun");
        if (!field(line, "route").isEmpty() && !carriesRequests && !isChallenge) {
          String what = kind.equals("request") ? field(line, "path") : kind;
          open.put("" + seq, field(line, "route") + " " + what + " " + field(line, "status"));
        }
        String attempt = open.remove(field(line, "of"));
        if (attempt != null && kind.equals("reply")) {
          open.put(field(line, "of"), attempt);
        } else if (attempt != null) {
          boolean whole = field(line, "ended").equals("complete");
          seen.merge(whole ? attempt : attempt.replaceFirst("\\d*$", "0"), 1L, Long::sum);
        }
      }
    }
    if (!kind.equals("end")) {
      throw new IllegalStateException("the journal has no end");
    }
    open.values().forEach(attempt -> seen.merge(attempt + " unclosed", 1L, Long::sum));
    return seen;
  }

  /** Not the product's reader, so that the check does not share a mistake with it. */
  private static String field(String line, String name) {
    int at = line.indexOf("\"" + name + "\":");
    if (at < 0) {
      return "";
    }
    int start = at + name.length() + 3;
    int end = line.indexOf(',', start);
    return line.substring(start, end < 0 ? line.length() - 1 : end).replace("\"", "");
  }
}
