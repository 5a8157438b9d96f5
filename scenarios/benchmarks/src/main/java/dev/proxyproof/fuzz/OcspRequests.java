package dev.proxyproof.fuzz;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.ResponseException;
import dev.proxyproof.internal.tls.Authorities;
import dev.proxyproof.internal.tls.RevocationService;
import java.io.IOException;

/** Posts bytes to the OCSP responder. */
final class OcspRequests implements Fuzz.Target {
  private final RevocationService responder = new RevocationService(Authorities.create());

  @Override
  public void take(byte[] input) throws IOException {
    try {
      Response answer =
          responder.handle(Request.of("POST", "http://ocsp.pki.lab.test/").withBody(input));
      Fuzz.require(answer.status() == 200, "the answer is in OCSP");
    } catch (ResponseException tooLong) {
      Fuzz.require(tooLong.response().status() == 413, "only its length is refused in HTTP");
    }
  }
}
