package dev.proxyproof.internal.cli;

/** A subcommand whose {@code --out} folder may hold the pass of an earlier run. */
interface WritesVerdicts {
  /** Called in place of the subcommand when its options have a mistake. Journals stay. */
  void withdrawVerdicts();
}
