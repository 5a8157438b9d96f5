package dev.proxyproof.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.OptionSpec;

/** The manual's page on the command line agrees with each command's help. */
class ManualTest {
  private static final Pattern OPTION = Pattern.compile("--[a-z][a-z-]+");

  @Test
  void listsEachCommandsOptionsAndNoOthers() throws Exception {
    String page = Files.readString(Needs.root().resolve("docs/reference/cli.md"));
    for (Subcommand each : Subcommand.values()) {
      String heading = "\n## " + EnumNames.of(each) + "\n";
      assertThat(page).contains(heading);
      String section = page.split(heading)[1].split("\n## ")[0];

      assertThat(OPTION.matcher(section).results().map(MatchResult::group).distinct())
          .as("the options of %s in docs/reference/cli.md", EnumNames.of(each))
          .containsExactlyInAnyOrderElementsOf(
              Main.parser(each, each.create()).getCommandSpec().options().stream()
                  .filter(option -> !option.usageHelp() && !option.hidden())
                  .map(OptionSpec::longestName)
                  .toList());
    }
  }

  @Test
  void eachHelpHasAnExample() throws Exception {
    for (Subcommand each : Subcommand.values()) {
      assertThat(Main.parser(each, each.create()).getUsageMessage())
          .containsPattern("(?s)\nExamples?:\n.*proxyproof " + EnumNames.of(each));
    }
  }
}
