package dev.proxyproof.internal.simulator.ironic;

import dev.proxyproof.internal.config.Json;
import dev.proxyproof.internal.http.Refusal;
import dev.proxyproof.internal.http.Response;

/** Ironic's errors, which are JSON inside a JSON string. */
final class Faults {
  private Faults() {}

  static Refusal of(int status, String message) {
    return new Refusal(response(status, message));
  }

  static Response response(int status, String message) {
    Object fault = Json.object("faultcode", "Client", "faultstring", message, "debuginfo", null);
    return Response.json(status, Json.object("error_message", Json.write(fault)));
  }

  static Refusal noSuchPath() {
    return of(404, "The resource could not be found.");
  }
}
