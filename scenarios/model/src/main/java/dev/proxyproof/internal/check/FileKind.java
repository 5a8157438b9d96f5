package dev.proxyproof.internal.check;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a file is, by its content, and what to do with it when another kind was wanted. */
public enum FileKind {
  INSTALL_CONFIG(
      "an install config",
      "give it to 'proxyproof check', or write a scenario with 'installConfig: FILE'"),
  IGNITION(
      "an Ignition config",
      "give it to 'proxyproof check', or write a scenario with 'run: {ignition: {config: {file: FILE}}}'"),
  SCENARIO("a scenario", "give it to 'proxyproof run'"),
  BUTANE("a Butane config", "check the Ignition config that 'butane FILE' prints"),
  IGNITION_SPEC_1(
      "an Ignition config of spec 1", "only Ignition 0.x reads that, so rewrite it for spec 3"),
  CLOUD_INIT(
      "cloud-init's user data",
      "to see its fetches, write a scenario with 'cloud: {userData: {file: FILE}}' and boot your image with run.vm"),
  AGENT_CONFIG(
      "an agent config", "the proxy is set in the install-config.yaml beside it, so give that"),
  MACHINE_CONFIG(
      "a MachineConfig", "check the Ignition config under its spec.config, saved as JSON"),
  MANIFEST("a Kubernetes manifest", FileKind.USUAL),
  EMPTY("an empty file", FileKind.USUAL),
  NO_KEYS("a file without keys", FileKind.USUAL),
  /** A map with none of the keys that mark a kind, as a small scenario may be. */
  OTHER("a file of no known kind", FileKind.USUAL);

  private static final String USUAL = "give an install config, an Ignition config or a scenario";
  private static final Pattern USER_DATA =
      Pattern.compile(
          "\\s*+(#cloud-(config|boothook)\\b|#include\\b|## template: *jinja|Content-Type: multipart/)");
  private static final Pattern IGNITION_KEY = Pattern.compile("\"ignition\"\\s*+:\\s*+\\{");
  private static final Pattern YAML_KEY = Pattern.compile("(?m)^\\w++:");

  /** PEM, or JSON lines as in a journal. No change of syntax would make either a config. */
  private static final Pattern FOREIGN = Pattern.compile("(?m)^-----BEGIN |\\A\\{.*\\}\\R\\{");

  private static final Pattern KIND_LINE = Pattern.compile("(?m)^kind: *+(\\w++)");

  private final String description;
  private final String nextStep;

  FileKind(String description, String nextStep) {
    this.description = description;
    this.nextStep = nextStep;
  }

  /** Throws {@link BadInput} for a syntax error, unless the kind is plain in spite of it. */
  public static FileKind of(String text, SourceLocation place) {
    if (USER_DATA.matcher(text).lookingAt()) {
      return CLOUD_INIT;
    }
    try {
      return of(Documents.parse(text, place));
    } catch (BadInput e) {
      boolean json = !YAML_KEY.matcher(text).find();
      if ((json || text.startsWith("-----BEGIN ")) && FOREIGN.matcher(text).find()) {
        throw OTHER.refusal(place);
      }
      refuseTemplate(text, json, Problem.of(e, place, "").place());
      // Ignition's own reader has the better errors.
      if (json && IGNITION_KEY.matcher(text).find()) {
        return IGNITION;
      }
      // Manifests often come several to a file.
      Matcher kind = KIND_LINE.matcher(text);
      FileKind manifest = kind.find() ? manifest(kind.group(1)) : null;
      if (manifest == null) {
        throw e;
      }
      return manifest;
    }
  }

  /** A parser may notice a placeholder only on the line after it. */
  private static void refuseTemplate(String text, boolean json, SourceLocation error) {
    int errorLine = error.line();
    List<String> lines = text.lines().toList();
    for (int line = Math.max(1, errorLine - 1); line <= Math.min(errorLine, lines.size()); line++) {
      if (Templates.breaksSyntax(lines.get(line - 1), json)) {
        throw new BadInput(
            error.atLine(line),
            Templates.CAUSE
                + "; render the template first, or put the text in quotes if it is meant as it stands");
      }
    }
  }

  private static FileKind of(Node document) {
    if (!(document instanceof Node.Mapping)) {
      return document.isNull() ? EMPTY : NO_KEYS;
    }
    // A scenario with one stray key is still a scenario, and must fail as one.
    if (has(document, "run", "expect", "cases", "cloud", "web", "s3", "installConfig")
        && !has(document, "baseDomain")) {
      return SCENARIO;
    }
    if (has(document, "variant")) {
      return BUTANE;
    }
    if (has(document, "ignition", "ignitionVersion")) {
      return has(document, "ignition") ? IGNITION : IGNITION_SPEC_1;
    }
    FileKind manifest =
        document.get("kind") instanceof Node.Scalar kind ? manifest(kind.text()) : null;
    if (manifest != null) {
      return manifest;
    }
    if (has(document, "rendezvousIP")) {
      return AGENT_CONFIG;
    }
    if (has(document, "runcmd", "bootcmd", "write_files")) {
      return CLOUD_INIT;
    }
    if (has(document, "network") && !has(document, "baseDomain")) {
      return SCENARIO;
    }
    return has(document, "baseDomain", "pullSecret", "sshKey", "additionalTrustBundle")
            || has(document.field("proxy"), "httpProxy", "httpsProxy")
            || has(document.field("networking"), "machineNetwork", "clusterNetwork")
            || hasPlatform(document.field("platform"))
        ? INSTALL_CONFIG
        : OTHER;
  }

  private static boolean hasPlatform(Node platform) {
    return has(
        platform,
        "aws",
        "azure",
        "baremetal",
        "external",
        "gcp",
        "ibmcloud",
        "none",
        "nutanix",
        "openstack",
        "ovirt",
        "powervc",
        "powervs",
        "vsphere");
  }

  private static @Nullable FileKind manifest(String kind) {
    return switch (kind) {
      case "InstallConfig" -> null;
      case "AgentConfig" -> AGENT_CONFIG;
      case "MachineConfig" -> MACHINE_CONFIG;
      default -> MANIFEST;
    };
  }

  private static boolean has(Node map, String... keys) {
    return Stream.of(keys).anyMatch(key -> map.get(key) != null);
  }

  /** The error for a file of this kind, where it is of no use. */
  public BadInput refusal(SourceLocation place) {
    return new BadInput(place, "this is " + description + "; " + nextStep);
  }

  /** The same, where one kind alone will do. */
  public BadInput refusal(SourceLocation place, FileKind wanted) {
    return new BadInput(
        place,
        "this is "
            + description
            + ", not "
            + wanted.description
            + "; "
            + (nextStep.equals(USUAL) ? "give " + wanted.description : nextStep));
  }
}
