package dev.proxyproof.fuzz;

import com.code_intelligence.jazzer.api.BugDetectors;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.Definition;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends bytes to the SOCKS port of a lab that dials nothing. The first byte chooses whether it
 * demands a login.
 */
final class SocksPort implements Fuzz.Target {
  private final AtomicLong attempts = new AtomicLong();
  private final List<SocketAddress> ports =
      List.of(
          listen("proxy: {socks: true}"),
          listen("proxy: {socks: true, auth: {user: u, password: p}}"));

  SocksPort() {
    // Jazzer takes any other connection for a finding, which also holds the lab to dialling
    // nothing.
    BugDetectors.allowNetworkConnections(
        (host, port) ->
            Hosts.isLoopback(host) && ports.contains(new InetSocketAddress(Hosts.LOOPBACK, port)));
  }

  private SocketAddress listen(String scenario) {
    Journal journal = new Journal();
    journal.subscribe(entry -> attempts.addAndGet(entry instanceof Attempt ? 1 : 0));
    Definition definition =
        Definition.empty().with(Documents.parse(scenario, SourceLocation.named("scenario")));
    try {
      return new LabCore(definition, journal)
          .engine()
          .listen(Ingress.SOCKS, new InetSocketAddress(Hosts.LOOPBACK, 0))
          .localAddress();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void take(byte[] input) throws IOException {
    if (input.length < 2) {
      return;
    }
    long before = attempts.get();
    byte[] answer;
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(ports.get(input[0] & 1));
      socket.getOutputStream().write(input, 1, input.length - 1);
      socket.shutdownOutput();
      answer = socket.getInputStream().readNBytes(2);
      try {
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      } catch (SocketException reset) {
        // Nonsense inside a tunnel may end so.
      }
    }
    Fuzz.require(
        answer.length == 2 && answer[0] == (input[1] == 4 ? 0 : 5), "the answer is in SOCKS");
    Fuzz.require(attempts.get() > before, "the connection leaves an entry");
  }
}
