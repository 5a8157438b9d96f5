package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a request must be like before a page answers it. */
public record Demands(
    @Key("The methods that it answers; GET includes HEAD. Any other gets 405.") List<String> method,
    @Key("Headers that a request must have, with this value or with any for \"*\".")
        Map<String, String> requireHeaders) {

  public Demands {
    method = method.stream().map(name -> name.strip().toUpperCase(Locale.ROOT)).toList();
    if (!method.stream().allMatch(name -> name.matches("[A-Z_-]+"))) {
      throw BadInput.under("method", "a method is one word; write several as [GET, POST]");
    }
    Headers.check("requireHeaders", requireHeaders);
  }

  /** The answer to a request that falls short, or null. It never holds the demanded value. */
  @Nullable Response refusal(Request request) {
    if (!method.isEmpty()
        && !method.contains(request.method())
        && !(request.isRead() && method.contains("GET"))) {
      return onlyMethods(String.join(", ", method));
    }
    for (Map.Entry<String, String> demand : requireHeaders.entrySet()) {
      String name = demand.getKey();
      String wanted = demand.getValue().strip();
      List<String> given = request.headers().all(name);
      if (given.isEmpty() || !(wanted.equals("*") || given.contains(wanted))) {
        String why = "the header " + name + (given.isEmpty() ? " is missing" : " is wrong");
        return name.equalsIgnoreCase("Authorization")
            ? refuse(401, why).with("WWW-Authenticate", challenge(wanted))
            : refuse(403, why);
      }
    }
    return null;
  }

  /** Many clients, git among them, send their password only when asked for Basic. */
  private static String challenge(String wanted) {
    return (wanted.startsWith("Bearer ") ? "Bearer" : "Basic") + " realm=\"proxyproof\"";
  }

  static Response onlyMethods(String allowed) {
    return refuse(405, "this page takes only " + allowed).with("Allow", allowed);
  }

  /** Gives the reason to the client and to the journal. */
  static Response refuse(int status, String why) {
    return Response.text(status, "proxyproof: " + why + "\n").because(why);
  }
}
