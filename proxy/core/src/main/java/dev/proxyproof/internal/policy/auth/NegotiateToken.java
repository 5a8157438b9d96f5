package dev.proxyproof.internal.policy.auth;

import java.util.Arrays;
import java.util.List;
import org.bouncycastle.asn1.ASN1Enumerated;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What a Negotiate header carries: SPNEGO (RFC 4178), or a bare Kerberos or NTLM message, as
 * Windows and some libraries send.
 *
 * @param mechanism the first of the client's that the proxy knows; null where it names none
 * @param inner that mechanism's message; null if the client has yet to send one
 */
@SuppressWarnings("ArrayRecordComponent") // Tokens are never compared.
record NegotiateToken(
    boolean wrapped, @Nullable ASN1ObjectIdentifier mechanism, byte @Nullable [] inner) {
  private static final ASN1ObjectIdentifier SPNEGO = new ASN1ObjectIdentifier("1.3.6.1.5.5.2");
  private static final ASN1ObjectIdentifier KERBEROS =
      new ASN1ObjectIdentifier("1.2.840.113554.1.2.2");
  private static final ASN1ObjectIdentifier WINDOWS_KERBEROS =
      new ASN1ObjectIdentifier("1.2.840.48018.1.2.2");
  private static final ASN1ObjectIdentifier NTLM =
      new ASN1ObjectIdentifier("1.3.6.1.4.1.311.2.2.10");

  private static final byte GSS_TOKEN = 0x60;
  private static final int INIT = 0;
  private static final int RESPONSE = 1;
  private static final int ACCEPT_INCOMPLETE = 1;

  static NegotiateToken read(byte[] token) throws LoginRefused {
    if (NtlmMessage.isNtlm(token)) {
      return new NegotiateToken(false, null, token);
    }
    if (token.length > 0 && token[0] != GSS_TOKEN) {
      Der inner = Der.read(token).untag(RESPONSE).optional(2);
      return new NegotiateToken(true, null, inner == null ? null : inner.bytes());
    }
    byte[] spnego = after(SPNEGO, token);
    if (spnego == null) {
      return new NegotiateToken(false, null, token);
    }
    Der init = Der.read(spnego).untag(INIT);
    List<Der> offered = init.get(0).items();
    for (int i = 0; i < offered.size(); i++) {
      if (offered.get(i).value() instanceof ASN1ObjectIdentifier known
          && List.of(KERBEROS, WINDOWS_KERBEROS, NTLM).contains(known)) {
        // A message that comes unasked is for the client's first choice.
        Der inner = i == 0 ? init.optional(2) : null;
        return new NegotiateToken(true, known, inner == null ? null : inner.bytes());
      }
    }
    throw LoginRefused.malformed("SPNEGO offers neither Kerberos nor NTLM");
  }

  /** The AP-REQ in a Kerberos token (RFC 4121, section 4.1). */
  static byte[] kerberosRequest(byte[] token) throws LoginRefused {
    byte[] rest = after(KERBEROS, token);
    if (rest == null || rest.length < 2 || rest[0] != 1 || rest[1] != 0) {
      throw LoginRefused.malformed("its token is neither Kerberos nor NTLM");
    }
    return Arrays.copyOfRange(rest, 2, rest.length);
  }

  /** The token that asks the client to go on, framed as the client's was. */
  byte @Nullable [] reply(byte @Nullable [] message) {
    return wrapped
        ? Der.fields(new ASN1Enumerated(ACCEPT_INCOMPLETE), mechanism, message)
            .tagged(RESPONSE)
            .encoded()
        : message;
  }

  /**
   * What follows this mechanism's name in a GSS token, or null if it names another. That part need
   * not be ASN.1, so the tag and the length are skipped here.
   */
  private static byte @Nullable [] after(ASN1ObjectIdentifier mechanism, byte[] token) {
    if (token.length < 2 || token[0] != GSS_TOKEN) {
      return null;
    }
    byte[] name = new Der(mechanism).encoded();
    int start = 2 + (token[1] < 0 ? token[1] & 0x7f : 0);
    int end = start + name.length;
    return end <= token.length && Arrays.equals(token, start, end, name, 0, name.length)
        ? Arrays.copyOfRange(token, end, token.length)
        : null;
  }
}
