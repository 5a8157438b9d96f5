package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;

/** What the lab does with a request or a tunnel, whichever protocol the client asked in. */
public sealed interface Decision {
  /** The proxy refuses it. */
  record Refuse(Rejection rejection) implements Decision {}

  /** The proxy refuses it with a reply that the scenario chose, whatever status that has. */
  record RefuseWithReply(CannedReply reply, String reason, String rule) implements Decision {}

  /** The proxy opens the tunnel and intercepts it, only to refuse each request in it. */
  record RefuseInTunnel(RefuseWithReply refusal) implements Decision {}

  /** It ends in the lab, at a service that knows it as this host. */
  record Serve(Service service, Endpoint host) implements Decision {}

  /** The proxy dials the real host. */
  record Dial(Endpoint host) implements Decision {}
}
