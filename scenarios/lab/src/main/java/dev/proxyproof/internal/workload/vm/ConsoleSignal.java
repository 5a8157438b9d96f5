package dev.proxyproof.internal.workload.vm;

import java.util.regex.Pattern;

/** What a line of a guest's console can say of its boot. */
enum ConsoleSignal {
  NO_BOOT_LOADER(
      "No bootable device|No bootable option or device|^UEFI Interactive Shell|>>Start PXE over|^grub rescue>"),

  /** The boot will get no further. */
  FATAL(
      "Kernel panic - not syncing"
          + "|Ignition failed:"
          + "|[Ee]ntering emergency mode|You are in emergency mode|^\\(initramfs\\)"
          + "|Can not apply stage \\w+, no datasource found"
          + "|Failed to start .*(cloud-final|Execute cloud user/final|Cloud-init: Final)"),

  /** cloud-init goes on after these, and what it fetches next is worth seeing. */
  NO_DATA_SOURCE("DataSourceNone|Used fallback datasource|No instance datasource found"),
  ERROR(
      "\\.py\\[(ERROR|CRITICAL)\\]"
          + "|user_data\\.py\\[WARNING\\]"
          + "|\\.py\\[WARNING\\]: (Failed (to run module|loading yaml|at merging|to shellify)|failed stage"
          + "|Running module .* failed|Unhandled .*userdata|Invalid cloud-config)"
          + "|Failed to start .*([Cc]loud-(init|config)|Initial cloud-init)"),

  /** Ignition says "finished successfully" after each stage, and files is its last that fetches. */
  DONE("Cloud-init v\\. \\S+ finished at \\w{3}, |\\bfiles: files passed");

  private final Pattern pattern;

  ConsoleSignal(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  Pattern pattern() {
    return pattern;
  }
}
