package dev.proxyproof.error;

/**
 * A mistake in a scenario, a pattern or another value that the lab was given. The message has the
 * place, the cause and the next step.
 */
public class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /**
   * Makes one.
   *
   * @param message the place, the cause and the next step
   */
  protected BadInputException(String message) {
    super(message);
  }
}
