package dev.proxyproof.internal.cli;

import java.util.List;

/** A subcommand that is given the words after {@code --}, which no parser touches. */
interface TakesCommand {
  /** Called before the subcommand runs, and only when at least one word follows. */
  void command(List<String> words);
}
