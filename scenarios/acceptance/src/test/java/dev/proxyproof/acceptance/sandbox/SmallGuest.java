package dev.proxyproof.acceptance.sandbox;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Debian's cloud kernel and an initramfs of BusyBox, which boot in seconds. */
final class SmallGuest {
  private static final String INIT =
      """
      #!/bin/busybox sh
      /bin/busybox --install -s /bin
      mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
      for module in /modules/*; do insmod $module; done
      ip link set lo up; ip link set eth0 up
      udhcpc -q -n -s /lease
      """;

  private static final String LEASE =
      """
      #!/bin/sh
      [ $1 = bound ] || exit 0
      ip address add $ip/$mask dev eth0; ip route add default via $router
      echo nameserver $dns >/etc/resolv.conf
      """;

  /** The modules are numbered, as each needs those before it. */
  private static final String PACK =
      """
      cd root; mkdir -p bin dev etc modules proc run sys sysroot tmp
      cp "$1/bin/busybox" bin; cp "$2"/boot/vmlinuz-* ../vmlinuz
      n=0
      for name in virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci failover net_failover virtio_net; do
        find "$2/" -name $name.ko -exec cp {} modules/$n.ko ';'; n=$((n + 1))
      done
      shift 2
      for program; do cp "$program" bin; cp -L --parents $(ldd "$program" | grep -o '/[^ ]*') .; done
      find . | cpio --quiet -o -H newc >../initrd
      chmod a+r ../initrd ../vmlinuz
      """;

  private SmallGuest() {}

  /**
   * Writes vmlinuz and initrd into the folder. The script runs as process 1, once it has a lease.
   */
  static void build(Path dir, String script, Path... programs) throws Exception {
    Needs.program("qemu-system-x86_64");
    Needs.program("cpio");
    Path root = Files.createDirectories(dir.resolve("root"));
    for (Path file :
        List.of(
            Files.writeString(root.resolve("init"), INIT + script),
            Files.writeString(root.resolve("lease"), LEASE))) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    Command.of("sh", "-ec", PACK, "sh", Needs.tool("busybox"), Needs.tool("guest-kernel"))
        .and((Object[]) programs)
        .in(dir)
        .output();
  }
}
