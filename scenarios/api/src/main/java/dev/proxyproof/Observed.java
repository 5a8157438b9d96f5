package dev.proxyproof;

import java.nio.file.Path;

/**
 * A lab whose traffic can be given to {@link LabAssertions#assertThat}, wherever it runs. Only
 * proxyproof implements it, and later versions may add methods.
 */
public interface Observed {
  /**
   * Takes all that the lab has seen since it started or was last reset. Whatever a client has sent
   * by now is in it, so a test never needs to sleep first.
   *
   * @return a copy, which later traffic does not change
   */
  Recording recording();

  /** {@return the scenario's verdict on the traffic so far, as a value} */
  default LabVerdict verdict() {
    return new LabVerdict(recording().snapshot().verdict());
  }

  /**
   * Writes the traffic so far, with its verdict, as one page that needs no other file.
   *
   * @param folder gets {@code report.html}; it is made if need be
   * @return the page's path
   * @throws IllegalStateException if it cannot be written
   */
  default Path writeReport(Path folder) {
    return recording().snapshot().writeReport(folder, "Lab");
  }
}
