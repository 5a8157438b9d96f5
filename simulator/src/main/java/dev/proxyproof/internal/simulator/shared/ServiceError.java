package dev.proxyproof.internal.simulator.shared;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A refusal with a cloud's own status and code. Its message goes into the journal, so it holds no
 * secret.
 */
public final class ServiceError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;
  private final transient Map<String, String> details = new LinkedHashMap<>();

  public ServiceError(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  /** For an operation, or a feature of one, that the lab lacks. */
  public static ServiceError notImplemented(String what) {
    return new ServiceError(501, "NotImplemented", "proxyproof does not implement " + what);
  }

  /** Adds an element to the error's XML, which only the client sees. */
  public ServiceError with(String element, Object value) {
    details.put(element, value.toString());
    return this;
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  public Map<String, String> details() {
    return details;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
