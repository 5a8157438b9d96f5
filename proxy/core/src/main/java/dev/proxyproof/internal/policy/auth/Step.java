package dev.proxyproof.internal.policy.auth;

import org.jspecify.annotations.Nullable;

/**
 * One scheme's answer to one message.
 *
 * @param mechanism Digest's algorithm, or what Negotiate carried
 * @param reply the token that continues a handshake
 */
@SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
record Step(Login login, @Nullable String mechanism, byte @Nullable [] reply) {
  Step(Login login) {
    this(login, null, null);
  }
}
