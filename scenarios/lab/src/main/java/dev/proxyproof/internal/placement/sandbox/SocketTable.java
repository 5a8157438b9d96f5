package dev.proxyproof.internal.placement.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.Namespace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernel's lists of the sockets in one process's network namespace. */
final class SocketTable {
  private SocketTable() {}

  /**
   * @param inode 0 once its process has closed it
   */
  record Row(InetSocketAddress local, InetSocketAddress remote, String state, long inode) {}

  /** The tables of {@code tcp} or {@code udp}. The second has dual-stack sockets too. */
  static List<String> names(String protocol) {
    return Namespace.kernelHasIpv6() ? List.of(protocol, protocol + "6") : List.of(protocol);
  }

  /** The rows whose line holds this text, which spares parsing the others. */
  static List<Row> read(long pid, String table, String holding) throws IOException {
    return Files.readString(Path.of("/proc/" + pid + "/net/" + table), ISO_8859_1)
        .lines()
        .skip(1)
        .filter(line -> line.contains(holding))
        .map(SocketTable::row)
        .toList();
  }

  /**
   * The inode of the socket with these ends, or 0. An unconnected one has no far end to compare.
   */
  static long inode(
      long pid, String protocol, InetSocketAddress local, @Nullable InetSocketAddress remote)
      throws IOException {
    String port = ":" + HexFormat.of().withUpperCase().toHexDigits((short) local.getPort()) + " ";
    for (String table : names(protocol)) {
      for (Row row : read(pid, table, port)) {
        boolean bound =
            row.local().equals(local)
                || (row.local().getPort() == local.getPort()
                    && row.local().getAddress().isAnyLocalAddress());
        if (bound && (remote == null || remote.equals(row.remote()))) {
          return row.inode();
        }
      }
    }
    return 0;
  }

  private static Row row(String line) {
    String[] fields = line.strip().split(" +");
    return new Row(endpoint(fields[1]), endpoint(fields[2]), fields[3], Long.parseLong(fields[9]));
  }

  /** The kernel prints an address as 32-bit words in the processor's byte order. */
  private static InetSocketAddress endpoint(String field) {
    String[] parts = field.split(":");
    ByteBuffer bytes = ByteBuffer.allocate(parts[0].length() / 2).order(ByteOrder.nativeOrder());
    for (int i = 0; i < parts[0].length(); i += 8) {
      bytes.putInt(Integer.parseUnsignedInt(parts[0], i, i + 8, 16));
    }
    return new InetSocketAddress(Hosts.address(bytes.array()), Integer.parseInt(parts[1], 16));
  }
}
