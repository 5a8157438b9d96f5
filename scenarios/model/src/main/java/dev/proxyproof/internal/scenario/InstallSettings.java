package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.openshift.install.ImpliedScenario;
import dev.proxyproof.internal.openshift.install.InstallConfig;
import dev.proxyproof.internal.simulator.ignition.MachineConfigSettings;
import dev.proxyproof.internal.simulator.ignition.Stubs;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code installConfig}. */
@Shorthand(key = "file")
public record InstallSettings(
    @Key(value = "The install-config.yaml.", inline = true, required = true) Content content,
    @Key("The machine that boots. Default: bootstrap in a cloud, master elsewhere.")
        ImpliedScenario.@Nullable Machine machine,
    @Key("The URL in the bootstrap stub, with placeholders. Default: the platform's usual one.")
        @Nullable String source) {

  public InstallSettings {
    if (content.template() != null || content.templateText() != null) {
      throw new BadInput("an install config is checked as it is written; give it as file or text");
    }
    if (source != null && machine != null && machine != ImpliedScenario.Machine.BOOTSTRAP) {
      throw BadInput.under(
          "source", "only the bootstrap machine has a stub; remove source or machine");
    }
  }

  /** The scenario's document, over what its install config and its pointer config imply. */
  static Node derive(Node document, Scenario scenario) {
    InstallSettings install = scenario.installConfig();
    Node derived = install == null ? document : install.withImpliedKeys(document, scenario.run());
    Node server = derived.at("machineConfig");
    if (server.isNull()) {
      return derived;
    }
    MachineConfigSettings settings = Binder.bind(server, MachineConfigSettings.class);
    if (settings.pointer() == null) {
      return derived;
    }
    String pointer = Stubs.pointer(settings.host(), settings.pointer(), "${ca.dataUrl}");
    return Node.of(null, document.place())
        .with("cloud.userData.templateText", pointer)
        .overlay(derived);
  }

  private Node withImpliedKeys(Node document, RunSettings run) {
    Problems problems = new Problems();
    InstallConfig config = check(problems);
    Node derived = document;
    // A file with errors implies nothing: the preflight reports them, as a verdict.
    if (config != null && problems.errors().isEmpty()) {
      derived = ImpliedScenario.of(config, document, machine, source).overlay(document);
    }
    if (run.command().isEmpty()
        && run.image() == null
        && run.ignition() == null
        && run.vm() == null) {
      derived = derived.with("run.ignition", Map.of());
    }
    return derived;
  }

  /** Reads the file and records its problems; null when it is not even YAML. */
  public @Nullable InstallConfig check(Problems problems) {
    Path file = content.file();
    String name = file == null ? "installConfig" : String.valueOf(file.getFileName());
    String text =
        file == null
            ? TextFiles.decode(content.bytes(same -> same), name)
            : TextFiles.read(file, name);
    return InstallConfig.read(text, SourceLocation.named(name).atLine(1), problems);
  }

  /**
   * Records what the checks find, as invalid-config events. No workload starts unless it is true.
   */
  public boolean preflight(Journal journal) {
    Problems problems = new Problems();
    check(problems);
    for (Problem error : problems.errors()) {
      journal.problem(Entry.Event.INVALID_CONFIG, error.summary(), error.remedy());
    }
    return problems.errors().isEmpty();
  }
}
