package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.Hosts;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code network.dhcp}. */
public record DhcpSettings(
    @Key(value = "The addresses to lease, as in 10.7.0.100-10.7.0.200.", required = true)
        Range range,
    @Key(value = "How long a lease lasts.", otherwise = "12h") Duration lease,
    @Key("What a network boot loads: a file in the tftp folder, or a URL.")
        @Nullable String bootFile,
    @Key("A folder to serve by TFTP.") @Nullable Path tftp) {

  /** IPv4 addresses, both included. */
  public record Range(InetAddress first, InetAddress last) {
    public static Range parse(String text) {
      List<InetAddress> ends =
          Stream.of(text.split("-", -1))
              .map(String::strip)
              .map(end -> end.matches("\\d+(\\.\\d+){3}") ? Hosts.literal(end) : null)
              .toList();
      if (ends.size() != 2
          || ends.contains(null)
          || Arrays.compareUnsigned(ends.get(0).getAddress(), ends.get(1).getAddress()) > 0) {
        throw new BadInput(
            "a range is its first and its last IPv4 address, as in 10.7.0.100-10.7.0.200");
      }
      return new Range(ends.get(0), ends.get(1));
    }

    public boolean contains(InetAddress address) {
      return Arrays.compareUnsigned(first.getAddress(), address.getAddress()) <= 0
          && Arrays.compareUnsigned(address.getAddress(), last.getAddress()) <= 0;
    }

    @Override
    public String toString() {
      return Hosts.text(first) + "-" + Hosts.text(last);
    }
  }

  public DhcpSettings {
    if (lease.toMinutes() < 2 || lease.toDays() > 365) {
      throw BadInput.under("lease", "a lease lasts from 2m to 365d");
    }
    if (bootFile != null) {
      bootFile = bootFile.strip();
      // The field of a DHCP message holds no more.
      if (!bootFile.matches("[!-~&&[^,\"\\\\]]{1,127}") || bootFile.matches("(tag|net):.*")) {
        throw BadInput.under(
            "bootFile",
            "give a file name or a URL of up to 127 characters, with no space, comma, quote or backslash");
      }
      if (tftp == null && !bootFile.contains("://")) {
        throw BadInput.under(
            "bootFile", "nothing serves this file; name its folder under tftp, or give a URL");
      }
    }
  }
}
