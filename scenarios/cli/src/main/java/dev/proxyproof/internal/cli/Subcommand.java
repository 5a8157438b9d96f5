package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Spelling;

/**
 * The commands. Only the chosen one's class is loaded, since picocli inspects all that it is given
 * and that would slow every start.
 */
enum Subcommand {
  DEMO("DemoCommand", "Show a proxy bypass being caught, and then its fix."),
  RUN("RunCommand", "Run a program in a sealed network, and judge its routes."),
  MATRIX("MatrixCommand", "Run a program in each kind of customer network."),
  SERVE("ServeCommand", "Keep a lab running for VMs, containers or a bench."),
  INJECT("InjectCommand", "Add the lab to the pods of a Kubernetes manifest."),
  VERIFY("VerifyCommand", "Judge a saved journal, or a running lab."),
  CHECK("CheckCommand", "Check an install-config.yaml, an Ignition config or a scenario."),
  PROBE("ProbeCommand", "Find which proxy variables and NO_PROXY forms a client obeys."),
  LEARN("LearnCommand", "Derive an allow list and rules from journals."),
  LIST("ListCommand", "List the catalog of scenarios."),
  SCHEMA("SchemaCommand", "Print the JSON Schema of scenario files."),
  COMPLETION("CompletionCommand", "Print a completion script for bash or zsh.");

  private final String className;
  private final String summary;

  Subcommand(String className, String summary) {
    this.className = className;
    this.summary = summary;
  }

  static Subcommand named(String word) {
    Subcommand found = EnumNames.find(Subcommand.class, word);
    if (found == null) {
      throw new BadInput(
          "unknown command '"
              + word
              + "'; "
              + Spelling.suggest(word, EnumNames.all(Subcommand.class)));
    }
    return found;
  }

  boolean startsLab() {
    return this == DEMO || this == RUN || this == MATRIX || this == SERVE || this == PROBE;
  }

  String summary() {
    return summary;
  }

  Object create() throws ReflectiveOperationException {
    var constructor =
        Class.forName(Subcommand.class.getPackageName() + "." + className).getDeclaredConstructor();
    return constructor.newInstance();
  }
}
