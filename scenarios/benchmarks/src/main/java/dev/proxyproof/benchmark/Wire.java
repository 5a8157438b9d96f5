package dev.proxyproof.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.Base64;
import java.util.Locale;
import javax.net.ssl.SSLContext;

/** A bare HTTP/1.1 client, cheap enough not to be what is measured. It takes only sized bodies. */
public final class Wire implements Closeable {
  static final String ORIGIN = "127.0.0.1:" + OriginServer.ORIGIN;

  private static final ThreadLocal<byte[]> BUFFER =
      ThreadLocal.withInitial(() -> new byte[1 << 17]);

  private Socket socket;
  private String login = "";

  /** Connects to a port on loopback. */
  public Wire(int port) throws IOException {
    this(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  Wire(InetSocketAddress server) throws IOException {
    socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.setTcpNoDelay(true);
      socket.connect(server);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** A way to the origin: a tunnel through a proxy's port, or the origin's own port. */
  static Wire toOrigin(int port) throws IOException {
    Wire wire = new Wire(port);
    return port == OriginServer.ORIGIN ? wire : wire.tunnel(ORIGIN);
  }

  /** Connects to a server that is starting, with a try every 4 ms. */
  static Wire await(Child server) throws IOException, InterruptedException {
    while (server.process.isAlive()) {
      try {
        return new Wire(server.port);
      } catch (ConnectException e) {
        Thread.sleep(4);
      }
    }
    throw new IOException("the server has ended: " + server.line("\0"));
  }

  /** Fetches the origin's small file from a proxy. */
  public void forwarded() throws IOException {
    ok(request("GET http://" + ORIGIN + "/small", ORIGIN));
  }

  /** Fetches a path from the origin, inside a tunnel. */
  void get(String path) throws IOException {
    ok(request("GET " + path, ORIGIN));
  }

  Wire tunnel(String target) throws IOException {
    ok(request("CONNECT " + target, target));
    login = "";
    return this;
  }

  Wire secure(SSLContext context, String host) throws IOException {
    socket = context.getSocketFactory().createSocket(socket, host, 443, true);
    return this;
  }

  /** Sends a request, reads all of its response, and gives the status. */
  int request(String methodAndTarget, String host) throws IOException {
    String request = methodAndTarget + " HTTP/1.1\r\nHost: " + host + login + "\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    byte[] buffer = BUFFER.get();
    int read = 0;
    int end = -1;
    String text = "";
    while (end < 0) {
      read += read(buffer, read, 4096);
      text = new String(buffer, 0, read, ISO_8859_1).toLowerCase(Locale.ROOT);
      end = text.indexOf("\r\n\r\n");
    }
    int field = text.lastIndexOf("\ncontent-length: ", end);
    long left = field < 0 ? 0 : Long.parseLong(text, field + 17, text.indexOf('\r', field), 10);
    left -= read - end - 4;
    while (left > 0) {
      left -= read(buffer, 0, buffer.length);
    }
    if (text.lastIndexOf("\ntransfer-encoding: chunked", end) >= 0) {
      while (!text.endsWith("0\r\n\r\n")) {
        text += new String(buffer, 0, read(buffer, 0, buffer.length), ISO_8859_1);
      }
    }
    return Integer.parseInt(text, 9, 12, 10);
  }

  private int read(byte[] buffer, int at, int most) throws IOException {
    int count = socket.getInputStream().read(buffer, at, most);
    if (count < 0) {
      throw new EOFException("the response is not whole");
    }
    return count;
  }

  static void ok(int status) throws IOException {
    if (status != 200) {
      throw new IOException("the status was " + status);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Sends Basic credentials with each request that the proxy reads. */
  Wire loggedIn(String userAndPassword) {
    login =
        "\r\nProxy-Authorization: Basic "
            + Base64.getEncoder().encodeToString(userAndPassword.getBytes(ISO_8859_1));
    return this;
  }
}
