package dev.proxyproof.internal.control;

/** Ends a control request with a status other than 400, which is {@link BadInput}'s. */
final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  Rejection(int status, String message) {
    super(message);
    this.status = status;
  }

  int status() {
    return status;
  }
}
