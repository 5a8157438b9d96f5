package dev.proxyproof.internal.workload.vm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.VmSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Refuses a disk, a kernel or an initrd that cannot boot, before anything starts. */
final class BootFiles {
  private static final String QCOW2 = "QFI\u00fb";
  private static final Map<String, String> COMPRESSED =
      Map.of(
          "\u001f\u008b",
          "gzip",
          "\u00fd7zXZ",
          "xz",
          "(\u00b5/\u00fd",
          "zstd",
          "BZh",
          "bzip2",
          "PK\3\4",
          "zip");
  private static final Map<String, String> OTHER_DISKS =
      Map.of(
          "KDMV",
          "VMDK",
          "# Disk DescriptorFile",
          "VMDK",
          "vhdxfile",
          "VHDX",
          "conectix",
          "VHD",
          "<<< ",
          "VDI");

  private final VmSettings vm;
  private final Node keys;

  /** The keys are those under {@code run.vm}, for the place of an error. */
  BootFiles(VmSettings vm, Node keys) {
    this.vm = vm;
    this.keys = keys;
  }

  void check() {
    if (vm.disk() != null) {
      checkDisk(vm.disk());
    }
    if (vm.kernel() != null) {
      String head = head("kernel", vm.kernel());
      if (!head.startsWith("HdrS", 0x202) && !head.startsWith("\177ELF")) {
        throw bad("kernel", vm.kernel() + " is no Linux kernel for x86-64; name a vmlinuz file");
      }
    }
    if (vm.initrd() != null) {
      head("initrd", vm.initrd());
    }
  }

  private void checkDisk(Path disk) {
    String head = head("disk", disk);
    COMPRESSED.forEach(
        (magic, kind) -> {
          if (head.startsWith(magic)) {
            throw bad("disk", disk + " is compressed with " + kind + "; unpack it first");
          }
        });
    OTHER_DISKS.forEach(
        (magic, kind) -> {
          if (head.startsWith(magic)) {
            throw bad(
                "disk",
                disk + " is a " + kind + " image; convert it with qemu-img convert -O qcow2");
          }
        });
    if (vm.kernel() == null && !head.startsWith(QCOW2) && !head.startsWith("U\u00aa", 510)) {
      throw bad(
          "disk",
          disk
              + " is neither qcow2 nor a raw disk with a boot sector; name a bootable image, or add kernel");
    }
  }

  /** QEMU's name for the disk's format. */
  String format(Path disk) {
    return head("disk", disk).startsWith(QCOW2) ? "qcow2" : "raw";
  }

  private String head(String key, Path file) {
    if (!Files.isRegularFile(file)) {
      throw bad(
          key, "there is no file " + file + "; a relative path starts at the scenario's folder");
    }
    try (InputStream in = Files.newInputStream(file)) {
      String head = new String(in.readNBytes(1024), ISO_8859_1);
      if (head.isEmpty()) {
        throw bad(key, file + " is empty; build or download it again");
      }
      return head;
    } catch (IOException e) {
      throw bad(key, file + " is not readable by this user; check its permissions");
    }
  }

  BadInput bad(String key, String message) {
    return new BadInput(keys.closest(List.of(key)).place(), message);
  }
}
