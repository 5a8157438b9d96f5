package dev.proxyproof.internal.net;

import dev.proxyproof.internal.base.BadInput;

/** The value of a site's {@code forward}: an http or https URL, or {@code tcp://HOST:PORT}. */
public record ForwardUrl(ServerUrl server) {
  private static final String TCP = "tcp://";

  public static ForwardUrl parse(String text) {
    if (text.regionMatches(true, 0, TCP, 0, TCP.length())) {
      Endpoint endpoint = Endpoint.parse(text.substring(TCP.length()), 0);
      if (endpoint == null) {
        throw new BadInput("write tcp://HOST:PORT, with no login and no path");
      }
      return new ForwardUrl(new ServerUrl("tcp", endpoint, "", null));
    }
    try {
      return new ForwardUrl(ServerUrl.parse(text));
    } catch (BadInput e) {
      throw e.reworded(message -> message + ", or tcp://HOST:PORT for any other protocol");
    }
  }

  @Override
  public String toString() {
    return server.toString();
  }
}
