package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.check.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bare-metal host's boot mode, against what its BMC's driver can do. */
final class BootModes {
  private static final String SECURE = "UEFISecureBoot";
  private static final List<String> MODES = List.of("UEFI", SECURE, "legacy");
  private static final Set<String> WITHOUT_SECURE_BOOT = Set.of("ipmi", "libvirt");
  private static final Set<String> WITH_SECURE_BOOT =
      Set.of(
          "redfish",
          "redfish-virtualmedia",
          "redfish-uefihttp",
          "idrac-redfish",
          "idrac-virtualmedia",
          "ilo4",
          "ilo4-virtualmedia",
          "ilo5",
          "ilo5-redfish",
          "ilo5-virtualmedia",
          "irmc");

  private BootModes() {}

  static void check(Setting host) {
    Setting setting = host.get("bootMode");
    String mode = setting.textOr("UEFI");
    if (!MODES.contains(mode)) {
      setting.error("unsupported value '" + mode + "'", Spelling.suggest(mode, MODES));
    }
    String address = host.get("bmc").get("address").textOr("");
    String driver = driver(address);
    // An agent-based install needs no BMC.
    if (!mode.equals(SECURE) || address.isBlank() || WITH_SECURE_BOOT.contains(driver)) {
      return;
    }
    String remedy =
        "use a Redfish address, such as redfish-virtualmedia://HOST/redfish/v1/Systems/1, or bootMode: UEFI";
    if (WITHOUT_SECURE_BOOT.contains(driver)) {
      setting.error("driver " + driver + " does not support UEFI secure boot", remedy);
    } else {
      setting.error(
          "driver " + driver + " is not one that is known to support UEFI secure boot", remedy);
    }
  }

  /** The address's scheme without its transport. A bare host means IPMI. */
  private static String driver(String address) {
    Matcher scheme = Pattern.compile("([\\w-]+)(\\+https?)?://").matcher(address.strip());
    return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "ipmi";
  }
}
