package dev.proxyproof.internal.placement;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.engine.Engine;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import io.netty.channel.Channel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * A network namespace: how to run a tool in it, and how to get a socket that belongs to it.
 *
 * @param enter the words that put a command into it
 */
public record Namespace(List<String> enter, Sockets sockets) {
  private static final int SOL_IP = 0;
  private static final int IP_TRANSPARENT = 19;
  private static final int BACKLOG = 4096;

  /** Makes unbound sockets, dual-stack where the kernel has IPv6. */
  @FunctionalInterface
  public interface Sockets {
    Socket open(boolean stream) throws IOException;
  }

  /** The namespace that this process is in. */
  public static Namespace own() {
    return new Namespace(
        List.of(),
        stream -> {
          requireEpoll();
          return stream ? Socket.newSocketStream() : Socket.newSocketDgram();
        });
  }

  public static void requireEpoll() {
    if (!Epoll.isAvailable()) {
      throw new CannotRun(
          "capture needs Netty's epoll library, for glibc Linux on x86-64 or ARM64, and it did not"
              + " load ("
              + Epoll.unavailabilityCause()
              + "); if the temporary folder is mounted noexec, give another in -Djava.io.tmpdir");
    }
  }

  public static InetSocketAddress at(String literal, int port) {
    return new InetSocketAddress(Objects.requireNonNull(Hosts.literal(literal)), port);
  }

  /** The addresses of this process's own namespace, apart from loopback. */
  public static List<HostPattern> ownAddresses() {
    try {
      return NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .filter(address -> !address.isLoopbackAddress())
          .map(address -> HostPattern.parse(Hosts.text(address)))
          .toList();
    } catch (SocketException noInterface) {
      return List.of();
    }
  }

  public static boolean kernelHasIpv6() {
    return Files.exists(Path.of("/proc/self/net/if_inet6"));
  }

  /** Containers often have IPv6 switched off. */
  public boolean hasIpv6Loopback() throws IOException {
    return enter.isEmpty()
        ? NetworkInterface.getByInetAddress(Hosts.literal("::1")) != null
        : kernelHasIpv6();
  }

  /** Runs a tool such as nft or ip in here. A failure's message is the tool's output. */
  public String run(String input, String program, String... arguments) throws IOException {
    return SystemTools.run(enter, input, program, arguments);
  }

  /** A bound socket that may answer from any address. A stream socket listens. */
  Socket bind(boolean stream, InetSocketAddress address) throws IOException {
    return bind(stream, stream, address);
  }

  public Socket bind(boolean stream, boolean reuse, InetSocketAddress address) throws IOException {
    Socket socket = sockets.open(stream);
    try {
      socket.setIntOpt(SOL_IP, IP_TRANSPARENT, 1);
      socket.setReuseAddress(reuse);
      socket.bind(address);
      if (stream) {
        socket.listen(BACKLOG);
      }
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** Opens a listener in here, which needs CAP_NET_ADMIN over the namespace. */
  public Channel listen(Engine engine, Ingress ingress, InetSocketAddress address)
      throws IOException {
    return engine.listen(
        ingress, new EpollServerSocketChannel(bind(true, address).intValue()), null);
  }
}
