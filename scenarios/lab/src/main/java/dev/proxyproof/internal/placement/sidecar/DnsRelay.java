package dev.proxyproof.internal.placement.sidecar;

import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.LabThread;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Takes DNS messages over UDP and TCP, to be passed on whole by the protocol that they came by. */
final class DnsRelay implements AutoCloseable {
  private static final int MAX_MESSAGE = 65_535;
  private static final int SERVER_MILLIS = 3_000;
  private static final int IDLE_MILLIS = 10_000;
  private static final int THREADS = 32;
  private static final int MAX_WAITING = 1024;
  static final int MAX_STREAMS = 256;

  /** Gives the answer to a query. What throws gets none. */
  interface Answerer {
    byte[] answer(byte[] query, Carrier carrier) throws Exception;
  }

  /** Asks a server. */
  interface Carrier {
    byte[] exchange(InetSocketAddress server, byte[] query) throws IOException;
  }

  private interface Step {
    void run() throws Exception;
  }

  private final Closer sockets = new Closer();
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(MAX_WAITING),
          task -> new LabThread("dns", task));

  /** A thread for each TCP client, so that idle ones hold up nobody. */
  private final ExecutorService streamWorkers =
      new ThreadPoolExecutor(
          0,
          MAX_STREAMS,
          IDLE_MILLIS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          task -> new LabThread("dns", task));

  private final Answerer answerer;
  private volatile boolean closed;
  private int port;

  /** Listens on one port, of its own choice, at each of the addresses. */
  DnsRelay(List<InetAddress> addresses, Answerer answerer) throws IOException {
    this.answerer = answerer;
    try {
      for (InetAddress address : addresses) {
        ServerSocket streams = sockets.add(new ServerSocket(port, 0, address));
        port = streams.getLocalPort();
        DatagramSocket datagrams = sockets.add(new DatagramSocket(port, address));
        repeat(() -> accept(streams));
        repeat(() -> receive(datagrams));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  int port() {
    return port;
  }

  private void repeat(Step step) {
    Runnable loop =
        () -> {
          while (!closed) {
            quietly(step);
          }
        };
    new LabThread("dns", loop).start();
  }

  private void receive(DatagramSocket socket) throws IOException {
    DatagramPacket packet = next(socket);
    byte[] query = content(packet);
    InetSocketAddress client = (InetSocketAddress) packet.getSocketAddress();
    Step reply =
        () -> {
          byte[] answer = answerer.answer(query, DnsRelay::byDatagram);
          socket.send(new DatagramPacket(answer, answer.length, client));
        };
    workers.execute(() -> quietly(reply));
  }

  private void accept(ServerSocket listener) throws IOException {
    Socket client = listener.accept();
    Step serve =
        () -> {
          try (client) {
            client.setSoTimeout(IDLE_MILLIS);
            while (!closed) {
              write(client, answerer.answer(read(client), DnsRelay::byStream));
            }
          }
        };
    try {
      streamWorkers.execute(() -> quietly(serve));
    } catch (RejectedExecutionException e) {
      client.close();
    }
  }

  private static byte[] byDatagram(InetSocketAddress server, byte[] query) throws IOException {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.setSoTimeout(SERVER_MILLIS);
      socket.connect(server);
      socket.send(new DatagramPacket(query, query.length));
      return content(next(socket));
    }
  }

  private static byte[] byStream(InetSocketAddress server, byte[] query) throws IOException {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.setSoTimeout(SERVER_MILLIS);
      socket.connect(server, SERVER_MILLIS);
      write(socket, query);
      return read(socket);
    }
  }

  private static DatagramPacket next(DatagramSocket socket) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[MAX_MESSAGE], MAX_MESSAGE);
    socket.receive(packet);
    return packet;
  }

  private static byte[] content(DatagramPacket packet) {
    return Arrays.copyOf(packet.getData(), packet.getLength());
  }

  private static byte[] read(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    byte[] message = new byte[in.readUnsignedShort()];
    in.readFully(message);
    return message;
  }

  private static void write(Socket socket, byte[] message) throws IOException {
    ByteBuffer framed = ByteBuffer.allocate(Short.BYTES + message.length);
    socket.getOutputStream().write(framed.putShort((short) message.length).put(message).array());
  }

  /** A client that gets no answer asks again. */
  private static void quietly(Step step) {
    try {
      step.run();
    } catch (Exception e) {
      System.getLogger("dev.proxyproof").log(System.Logger.Level.DEBUG, "no DNS answer", e);
    }
  }

  @Override
  public void close() {
    closed = true;
    sockets.closeQuietly();
    workers.shutdownNow();
    streamWorkers.shutdownNow();
  }
}
