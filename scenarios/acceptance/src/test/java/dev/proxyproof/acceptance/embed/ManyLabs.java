package dev.proxyproof.acceptance.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.Lab;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Set;

/** Opens, uses and closes as many labs as its argument says, and prints what they left behind. */
final class ManyLabs {
  private ManyLabs() {}

  public static void main(String[] arguments) throws IOException {
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    // The JDK opens some descriptors of its own on first use, and keeps them.
    cycle();
    int descriptors = new File("/proc/self/fd").list().length;
    for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
      cycle();
    }
    System.out.println(
        "threads "
            + Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threads.contains(thread))
                .map(Thread::getName)
                .toList()
            + ", descriptors "
            + Math.max(0, new File("/proc/self/fd").list().length - descriptors)
            + ", files "
            + List.of(new File(System.getProperty("java.io.tmpdir")).list()));
  }

  /** The lab is closed under a client that is still connected. */
  private static void cycle() throws IOException {
    try (Socket client = new Socket();
        Lab lab = Lab.builder().yaml("s3: {buckets: {infra: {public: true}}}").start()) {
      lab.s3().put("infra", "a", lab.expand("${ca.file}"));
      client.connect(lab.proxyAddress());
      String host = "infra.s3.amazonaws.com";
      client
          .getOutputStream()
          .write(
              ("GET http://" + host + "/a HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
      String status = new String(client.getInputStream().readNBytes(12), UTF_8);
      if (!status.equals("HTTP/1.1 200")) {
        throw new IOException(status);
      }
    }
  }
}
