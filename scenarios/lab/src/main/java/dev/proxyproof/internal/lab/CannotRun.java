package dev.proxyproof.internal.lab;

/** The lab cannot run on this machine. The message has the cause and the exact remedy. */
public final class CannotRun extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public CannotRun(String message) {
    super(message);
  }

  public CannotRun(String message, Throwable cause) {
    super(message, cause);
  }
}
