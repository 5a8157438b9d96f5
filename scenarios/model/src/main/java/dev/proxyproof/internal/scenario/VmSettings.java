package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code run.vm}: a virtual machine as the workload. */
@Shorthand(key = "disk")
public record VmSettings(
    @Key("A raw or qcow2 disk image for x86-64. It is never written to.") @Nullable Path disk,
    @Key("A kernel to boot, in place of the disk's boot loader.") @Nullable Path kernel,
    @Key("The kernel's initramfs.") @Nullable Path initrd,
    @Key("More words for the kernel's command line.") @Nullable String append,
    @Key(value = "The firmware that boots it.", otherwise = "bios") Firmware firmware,
    @Key(value = "Its memory, in MiB.", otherwise = "2048") int memory,
    @Key(value = "Its processors.", otherwise = "1") int cpus,
    @Key("Emulate the processor, even where KVM is available.") boolean emulate,
    @Key(
            "A regular expression for the console line that says done. Default: cloud-init's and Ignition's.")
        @Nullable String done,
    @Key("A regular expression for a console line that says failed, beside the built-in ones.")
        @Nullable String failed) {

  public enum Firmware {
    BIOS,
    UEFI
  }

  public VmSettings {
    if (disk == null && kernel == null) {
      throw new BadInput("a VM needs something to boot; give it a disk, or a kernel and an initrd");
    }
    if (kernel == null && (initrd != null || append != null)) {
      throw BadInput.under(
          initrd != null ? "initrd" : "append",
          "initrd and append go with kernel, and a disk's boot loader has its own; add kernel, or remove them");
    }
    if (memory < 64 || memory > 1 << 20) {
      throw BadInput.under("memory", "memory is 64 to 1048576 MiB; write it like 2048");
    }
    if (cpus < 1 || cpus > 64) {
      throw BadInput.under("cpus", "cpus is a number from 1 to 64");
    }
    done = pattern("done", done);
    failed = pattern("failed", failed);
  }

  private static @Nullable String pattern(String key, @Nullable String written) {
    if (written == null) {
      return null;
    }
    String pattern = written.strip();
    try {
      if (Pattern.compile(pattern).matcher("").find()) {
        throw BadInput.under(
            key, "this pattern matches an empty line; name the words that the guest prints");
      }
      return pattern;
    } catch (PatternSyntaxException e) {
      throw BadInput.under(
          key,
          "this is no regular expression ("
              + e.getDescription()
              + "); put a \\ before a literal [, ( or *");
    }
  }

  /** The document over a VM's own defaults: a real machine has no proxy and no corporate CA. */
  static Node overDefaults(Node document) {
    Map<String, Object> defaults = Map.of("proxyEnv", false, "trust", "public", "timeout", "10m");
    Node filled = document;
    if (!document.at("run.vm").isNull()) {
      for (Map.Entry<String, Object> each : defaults.entrySet()) {
        String path = "run." + each.getKey();
        filled = document.at(path).isNull() ? filled.with(path, each.getValue()) : filled;
      }
    }
    return filled;
  }

  /** Rejects the keys of a scenario that mean nothing to a VM, or would let a failed boot pass. */
  static void check(RunSettings run, CloudSettings cloud) {
    refuse(
        run.image() != null || run.ignition() != null || !run.command().isEmpty(),
        "run.vm",
        "vm is a workload itself; remove command, image and ignition");
    refuse(
        !run.files().isEmpty(),
        "run.files",
        "a VM cannot read run.files; serve them under web, or write them from its user data");
    refuse(
        !run.exit().text().equals("0"),
        "run.exit",
        "a VM has no exit status; for a boot that must fail, write reproduces: [workload-failed]");
    refuse(
        run.until() != RunSettings.Until.EXIT,
        "run.until",
        "a VM runs until it reports; remove until, and name an earlier console line in run.vm.done");
    refuse(
        cloud.instance().ipv6() != null, "cloud.instance.ipv6", "a VM has IPv4 alone; remove ipv6");
    refuse(
        cloud.provider() == CloudSettings.Provider.NONE && cloud.userData() != null,
        "cloud.userData",
        "no metadata service would give a VM this user data; choose a cloud.provider");
  }

  private static void refuse(boolean wrong, String path, String message) {
    if (wrong) {
      throw BadInput.under(List.of(path.split("\\.")), message);
    }
  }
}
