package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.simulator.shared.ServiceError;

/** Makes the version 4 signatures of one request: its own, and those of its chunks. */
public final class SignatureChain {
  private final byte[] key;
  private final String context;
  private String previous = "";

  /** The scope is {@code DATE/REGION/SERVICE/aws4_request}. */
  SignatureChain(String secret, String timestamp, String scope) {
    byte[] derived = ("AWS4" + secret).getBytes(UTF_8);
    for (String part : scope.split("/")) {
      derived = Digests.hmacSha256(derived, part);
    }
    key = derived;
    context = "\n" + timestamp + "\n" + scope + "\n";
  }

  /** Headers arrive as one character a byte, so Latin-1 gives back what the client hashed. */
  String stringToSign(String canonicalRequest) {
    return SigV4.ALGORITHM + context + Digests.sha256Hex(canonicalRequest.getBytes(ISO_8859_1));
  }

  String sign(String stringToSign) {
    previous = Digests.hex(Digests.hmacSha256(key, stringToSign));
    return previous;
  }

  void check(String stringToSign, String signature, String canonicalRequest) {
    if (!Digests.same(sign(stringToSign), signature)) {
      throw mismatch(stringToSign).with("CanonicalRequest", canonicalRequest);
    }
  }

  /** Checks the next chunk of the body, given its SHA-256. */
  public void checkChunk(byte[] sha256, String signature) {
    checkNext("-PAYLOAD", Digests.sha256Hex(new byte[0]) + "\n" + Digests.hex(sha256), signature);
  }

  /** Checks the trailer, given as {@code name:value} lines. */
  public void checkTrailer(String lines, String signature) {
    checkNext("-TRAILER", Digests.sha256Hex(lines.getBytes(ISO_8859_1)), signature);
  }

  private void checkNext(String kind, String hashes, String signature) {
    String stringToSign = SigV4.ALGORITHM + kind + context + previous + "\n" + hashes;
    if (!Digests.same(sign(stringToSign), signature)) {
      throw mismatch(stringToSign);
    }
  }

  static ServiceError mismatch(String stringToSign) {
    return new ServiceError(
            403,
            "SignatureDoesNotMatch",
            "The signature does not match the request. Check the secret key, and that nothing"
                + " changed the request after it was signed.")
        .with("StringToSign", stringToSign);
  }
}
