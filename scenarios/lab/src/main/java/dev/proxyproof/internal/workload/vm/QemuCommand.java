package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.scenario.VmSettings;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command line of QEMU for one guest. The files that it names go into the folder. */
final class QemuCommand {
  private static final String PROGRAM = "qemu-system-x86_64";

  /** Linux on x86 drops what is beyond. */
  private static final int MAX_KERNEL_LINE = 2047;

  /** UEFI's code and variables: on Debian and Ubuntu, on Red Hat's systems, and on Arch. */
  private static final List<String> OVMF =
      List.of(
          "/usr/share/OVMF/OVMF_%s_4M.fd",
          "/usr/share/edk2/ovmf/OVMF_%s.fd", "/usr/share/edk2/x64/OVMF_%s.4m.fd");

  private final VmSettings vm;
  private final BootFiles files;
  private final LazyFolder folder;
  private final List<String> words = new ArrayList<>();

  QemuCommand(VmSettings vm, BootFiles files, LazyFolder folder) {
    this.vm = vm;
    this.files = files;
    this.folder = folder;
  }

  static void requireInstalled(VmSettings vm) {
    program();
    if (vm.firmware() == VmSettings.Firmware.UEFI) {
      ovmf();
    }
  }

  private static String program() {
    String found = SystemTools.find(PROGRAM);
    if (found == null) {
      throw new CannotRun(
          "run.vm needs "
              + PROGRAM
              + ", which is missing; install it, as with: sudo apt install qemu-system-x86");
    }
    return found;
  }

  private static String ovmf() {
    return OVMF.stream()
        .filter(
            form ->
                Stream.of("CODE", "VARS").allMatch(part -> new File(form.formatted(part)).isFile()))
        .findFirst()
        .orElseThrow(
            () ->
                new CannotRun(
                    "firmware: uefi needs OVMF, which is missing; install it, as with: sudo apt install ovmf"));
  }

  /**
   * A KVM that lacks the processor's help, such as PVM, opens, and then hangs in an ordinary
   * kernel.
   */
  static boolean virtualizes(String cpuInfo) {
    return Pattern.compile("(?m)^flags\\b.* (vmx|svm)\\b").matcher(cpuInfo).find();
  }

  /** A value within an option, where a comma would end it. */
  static String escaped(Object value) {
    return value.toString().replace(",", ",,");
  }

  List<String> words(
      CloudIdentity cloud, List<String> cas, Map<String, String> variables, @Nullable String append)
      throws IOException {
    add(program(), "-nodefaults", "-no-user-config", "-display", "none", "-no-reboot");
    // Without graphics the BIOS writes to the console too.
    add(
        "-machine",
        "q35,graphics=off",
        "-m",
        vm.memory() + "M",
        "-smp",
        Integer.toString(vm.cpus()));
    if (!vm.emulate() && virtualizes(Files.readString(Path.of("/proc/cpuinfo")))) {
      // QEMU takes the first that works.
      add("-accel", "kvm");
    }
    add("-accel", "tcg", "-cpu", "max", "-device", "virtio-rng-pci");
    cloud.smbios().forEach(table -> add("-smbios", table));
    byte[] credential = GuestFiles.credential(cas, vm.kernel() == null ? variables : Map.of());
    if (credential.length > GuestFiles.MAX_CREDENTIAL) {
      throw files.bad(
          "",
          "the guest's CAs and variables take "
              + credential.length
              + " bytes, and systemd reads "
              + GuestFiles.MAX_CREDENTIAL
              + "; shorten run.env or run.noProxy, or give them in the user data");
    }
    add("-smbios", "type=11,path=" + escaped(folder.write("credential", credential)));
    add("-chardev", "file,id=console,path=" + escaped(folder.get().resolve(ConsolePipe.NAME)));
    add("-serial", "chardev:console");
    network(cloud);
    if (vm.firmware() == VmSettings.Firmware.UEFI) {
      add("-drive", "if=pflash,format=raw,readonly=on,file=" + ovmf().formatted("CODE"));
      add("-drive", "if=pflash,format=raw,snapshot=on,file=" + ovmf().formatted("VARS"));
    }
    if (vm.disk() != null) {
      disk(vm.disk());
    }
    if (vm.kernel() != null) {
      add(
          "-kernel",
          vm.kernel().toAbsolutePath().toString(),
          "-append",
          kernelLine(cloud, variables, append));
    }
    if (vm.initrd() != null) {
      Path initrd = folder.get().resolve("initrd");
      GuestFiles.copyWithCas(vm.initrd(), cas, initrd);
      add("-initrd", initrd.toString());
    }
    return words;
  }

  /** Every frame from the guest goes through {@link GuestLink}, which also sends its own. */
  private void network(CloudIdentity cloud) {
    List.of(GuestLink.FROM_GUEST, GuestLink.TO_NAT, GuestLink.TO_GUEST).forEach(this::socket);
    add("-netdev", "user,id=nat,ipv6=off,net=" + GuestLink.NAT_NETWORK);
    add("-device", "virtio-net-pci,netdev=nat,romfile=,mac=" + cloud.instance().mac());
    add(
        "-object",
        "filter-redirector,id=up,netdev=nat,queue=rx,outdev="
            + GuestLink.FROM_GUEST
            + ",indev="
            + GuestLink.TO_NAT);
    add("-object", "filter-redirector,id=down,netdev=nat,queue=tx,indev=" + GuestLink.TO_GUEST);
  }

  private void disk(Path disk) {
    add(
        "-drive",
        "if=none,id=root,snapshot=on,format="
            + files.format(disk)
            + ",file="
            + escaped(disk.toAbsolutePath()));
    add("-device", "virtio-blk-pci,drive=root,bootindex=1");
    // A boot loader that is set up for graphics may not start without a card.
    add("-device", "VGA");
  }

  private String kernelLine(
      CloudIdentity cloud, Map<String, String> variables, @Nullable String append) {
    StringBuilder line =
        new StringBuilder(
            "console=ttyS0 panic=-1 no_timer_check ignition.platform.id="
                + cloud.ignitionPlatform());
    // The first form reaches any init, and the second the units of systemd.
    variables.forEach(
        (name, value) ->
            line.append(" %1$s=\"%2$s\" systemd.setenv=\"%1$s=%2$s\"".formatted(name, value)));
    line.append(append == null ? "" : " " + append.strip().replaceAll("\\s*\\R\\s*", " "));
    if (line.toString().getBytes(StandardCharsets.UTF_8).length > MAX_KERNEL_LINE) {
      throw files.bad(
          "append",
          "the kernel's command line would be over "
              + MAX_KERNEL_LINE
              + " bytes; shorten append, run.env or run.noProxy");
    }
    return line.toString();
  }

  private void socket(String name) {
    add("-chardev", "socket,id=" + name + ",path=" + escaped(folder.get().resolve(name)));
  }

  private void add(String... more) {
    words.addAll(List.of(more));
  }
}
