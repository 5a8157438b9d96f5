package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.config.Words;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code proxyproof completion}. */
@Command(
    description = "Prints a script that completes commands, options and catalog names in bash.",
    footerHeading = "%nExample:%n",
    footer = "  source <(proxyproof completion)")
final class CompletionCommand implements Callable<Integer> {
  @Override
  public Integer call() throws ReflectiveOperationException {
    CommandSpec root = CommandSpec.create().mixinStandardHelpOptions(true);
    for (Subcommand each : Subcommand.values()) {
      CommandSpec spec = CommandSpec.forAnnotatedObject(each.create());
      root.addSubcommand(Words.of(each), withCatalog(spec));
    }
    System.out.print(AutoComplete.bash("proxyproof", new CommandLine(root)));
    System.out.flush();
    return Exit.PASSED;
  }

  /** A copy that offers the catalog for SCENARIO. Where no name fits, bash offers files. */
  private static CommandSpec withCatalog(CommandSpec spec) {
    CommandSpec copy = CommandSpec.create();
    spec.options().forEach(option -> copy.addOption(OptionSpec.builder(option).build()));
    if (copy.findOption("--help") == null) {
      copy.addOption(OptionSpec.builder("--help").usageHelp(true).build());
    }
    for (PositionalParamSpec parameter : spec.positionalParameters()) {
      PositionalParamSpec.Builder builder = PositionalParamSpec.builder(parameter);
      if (parameter.paramLabel().equals("SCENARIO")) {
        builder.completionCandidates(Catalog.names());
      }
      copy.addPositional(builder.build());
    }
    return copy;
  }
}
