package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.check.FileKind;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.openshift.ignition.FetchPlan;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import dev.proxyproof.internal.openshift.ignition.IgnitionRelease;
import dev.proxyproof.internal.openshift.ignition.IgnitionResource;
import dev.proxyproof.internal.openshift.install.InstallConfig;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.InstallSettings;
import dev.proxyproof.internal.scenario.ScenarioFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code check} makes of one file. */
final class FileCheck {
  private static final int MAX_PROBLEMS = 200;
  private static final int MAX_LINE = 400;

  private final Path file;
  private final SourceLocation place;
  private final Problems problems = new Problems();
  private final List<String> facts = new ArrayList<>();
  private String kind = "";

  private FileCheck(Path file) {
    this.file = file;
    place =
        new SourceLocation(
            file.toString(), Objects.requireNonNullElse(file.getParent(), Path.of("")), 1);
  }

  /** Throws {@link BadInput} only for a file that cannot be read at all. */
  static FileCheck of(Path file, @Nullable IgnitionRelease release) throws InterruptedException {
    FileCheck check = new FileCheck(file);
    byte[] bytes = TextFiles.bytes(file, file.toString(), TextFiles.MAX_BYTES);
    try {
      check.run(bytes, release);
    } catch (BadInput e) {
      check.problems.add(Problem.of(e, check.place, "correct that line"));
    }
    return check;
  }

  private void run(byte[] bytes, @Nullable IgnitionRelease release) throws InterruptedException {
    String text = TextFiles.decode(bytes, place.source());
    FileKind found = FileKind.of(text, place);
    switch (found) {
      case IGNITION -> ignition(FetchPlan.of(bytes, place, release, problems));
      case INSTALL_CONFIG -> {
        kind = "install config";
        install(InstallConfig.read(text, place, problems));
      }
      case SCENARIO -> scenario(Documents.parse(text, place));
      case OTHER -> {
        Node document = Documents.parse(text, place);
        if (!ScenarioFile.resembles(document)) {
          throw found.refusal(place);
        }
        scenario(document);
      }
      default -> throw found.refusal(place);
    }
  }

  private void install(@Nullable InstallConfig config) {
    if (config != null) {
      List<String> noProxy = config.effectiveNoProxy();
      facts.add(
          noProxy.isEmpty()
              ? "the install config sets no proxy"
              : "effective noProxy: " + String.join(",", noProxy));
    }
  }

  private void ignition(FetchPlan plan) {
    kind = "Ignition config";
    // A plan that was made without the refused values would mislead.
    if (!problems.errors().isEmpty()) {
      return;
    }
    if (plan.steps().isEmpty()) {
      facts.add("nothing would be fetched");
      return;
    }
    facts.add("Ignition " + plan.release() + " would fetch:");
    for (FetchPlan.Step step : plan.steps()) {
      IgnitionResource resource = step.resource();
      GoUrl proxy = step.way().proxy();
      facts.add(
          (proxy == null ? "  direct  " : "  proxy   ")
              + resource.url()
              + "  ("
              + resource.field()
              + ")");
      facts.add("          " + (proxy == null ? step.way().why() : "through " + proxy.authority()));
    }
    if (plan.isPartial()) {
      facts.add(
          "A remote config may fetch more, or change the proxy; a scenario with run.ignition follows it.");
    }
  }

  private void scenario(Node document) {
    kind = "scenario";
    List<Definition> cases = new ScenarioFile(document).cases();
    Set<InstallSettings> seen = new HashSet<>();
    for (Definition each : cases) {
      InstallSettings install = each.scenario().installConfig();
      boolean meantToFail = each.scenario().reproduces().contains(FindingCode.INVALID_CONFIG);
      if (install != null && !meantToFail && seen.add(install)) {
        install(install.check(problems));
      }
    }
    if (cases.get(0).caseName() != null) {
      facts.add(
          "cases: " + cases.stream().map(Definition::caseName).collect(Collectors.joining(", ")));
    }
  }

  boolean passed(boolean strict) {
    return (strict ? problems.all() : problems.errors()).isEmpty();
  }

  /** The problems in a compiler's form, then what was learnt, then the result. */
  String text(boolean strict) {
    List<Problem> all = problems.all();
    List<String> lines = new ArrayList<>();
    // Errors are the last to be left out.
    Set<Problem> shown =
        all.stream()
            .sorted(Comparator.comparing(problem -> !problem.fatal()))
            .limit(MAX_PROBLEMS)
            .collect(Collectors.toSet());
    for (Problem problem : all.stream().filter(shown::contains).toList()) {
      lines.add(
          Printable.of(
              problem.place()
                  + (problem.fatal() ? ": error: " : ": warning: ")
                  + problem.statement(),
              MAX_LINE));
      lines.add(Printable.of("    remedy: " + problem.remedy(), MAX_LINE));
    }
    if (all.size() > MAX_PROBLEMS) {
      lines.add("and " + (all.size() - MAX_PROBLEMS) + " more");
    }
    facts.forEach(fact -> lines.add(Printable.of(fact)));
    int errors = problems.errors().size();
    String tally = count(errors, "error") + ", " + count(all.size() - errors, "warning");
    lines.add(
        (passed(strict) ? "OK      " : "FAILED  ")
            + Printable.of(file.toString())
            + (kind.isEmpty() ? "" : " (" + kind + ")")
            + ": "
            + tally);
    return String.join("\n", lines) + "\n";
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
