package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.networks.Network;
import java.util.List;

/** Prints a matrix row by row. A network's name stands alone while it runs. */
public final class MatrixTable {
  private static final int RESULT_WIDTH = 8;
  private static final int CAUSE_WIDTH = 130;

  private final Terminal terminal;
  private final int nameWidth;

  public MatrixTable(Terminal terminal, List<Network> networks) {
    this.terminal = terminal;
    nameWidth =
        2
            + networks.stream()
                .mapToInt(each -> each.name().length())
                .reduce("NETWORK".length(), Math::max);
    terminal.write(
        terminal.paint(
                Terminal.DIM,
                Terminal.pad("NETWORK", nameWidth)
                    + Terminal.pad("RESULT", RESULT_WIDTH)
                    + "FIRST CAUSE")
            + "\n");
  }

  public void begin(Network network) {
    terminal.write(Terminal.pad(network.name(), nameWidth));
  }

  public void finish(NetworkResult row) {
    String style =
        switch (row.result()) {
          case PASSED -> Terminal.GREEN;
          case FAILED, NOT_RUN -> Terminal.RED;
          case KNOWN, NOT_APPLICABLE -> Terminal.YELLOW;
        };
    String word = row.result().word;
    String cause =
        row.cause().isEmpty()
            ? ""
            : " ".repeat(RESULT_WIDTH - word.length()) + Printable.of(row.cause(), CAUSE_WIDTH);
    terminal.write(terminal.paint(style, word) + cause + "\n");
  }

  /** Ends the row of a network that could not run, so that the error has its own line. */
  public void abandon() {
    terminal.write("\n");
  }

  public void end(List<NetworkResult> all) {
    boolean passed = all.stream().noneMatch(NetworkResult::failsTheMatrix);
    terminal.write(
        "\n"
            + (passed
                ? terminal.paint(Terminal.GREEN, "PASSED")
                : terminal.paint(Terminal.RED, "FAILED"))
            + "  "
            + NetworkResult.summary(all)
            + "\n");
  }
}
