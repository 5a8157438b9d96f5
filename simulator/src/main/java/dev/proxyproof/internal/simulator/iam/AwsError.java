package dev.proxyproof.internal.simulator.iam;

import java.util.LinkedHashMap;
import java.util.Map;

/** A refusal in AWS's terms. Its message goes into the journal, so it holds no secret. */
public final class AwsError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;
  private final transient Map<String, String> details = new LinkedHashMap<>();

  public AwsError(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  /** For an operation, or a feature of one, that the lab lacks. */
  public static AwsError notImplemented(String what) {
    return new AwsError(501, "NotImplemented", "proxyproof does not implement " + what);
  }

  /** Adds an element to the error's XML, which only the client sees. */
  public AwsError with(String element, Object value) {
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
