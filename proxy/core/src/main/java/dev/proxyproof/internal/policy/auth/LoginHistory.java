package dev.proxyproof.internal.policy.auth;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the connections of one proxy remember together. Each list forgets its oldest entries. */
public final class LoginHistory {
  private static final int MAX_ENTRIES = 20_000;

  /** Each is tried against an NTLM answer that is on its way to an origin. */
  private static final int MAX_NTLM_CHALLENGES = 256;

  /** Loaded at the first challenge, since Basic needs none. */
  private static final class Randomness {
    static final SecureRandom SOURCE = new SecureRandom();
  }

  private final Set<String> nonces = new LinkedHashSet<>();
  private final Set<String> proofs = new LinkedHashSet<>();
  private final Set<String> ntlmChallenges = new LinkedHashSet<>();

  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    Randomness.SOURCE.nextBytes(bytes);
    return bytes;
  }

  synchronized String newNonce() {
    String nonce = HexFormat.of().formatHex(randomBytes(16));
    add(nonces, nonce, MAX_ENTRIES);
    return nonce;
  }

  synchronized boolean knowsNonce(String nonce) {
    return nonces.contains(nonce);
  }

  /** False for a replay. */
  synchronized boolean isFirstUse(String proof) {
    return add(proofs, proof, MAX_ENTRIES);
  }

  synchronized void addNtlmChallenge(byte[] challenge) {
    add(ntlmChallenges, HexFormat.of().formatHex(challenge), MAX_NTLM_CHALLENGES);
  }

  synchronized List<byte[]> ntlmChallenges() {
    return ntlmChallenges.stream().map(HexFormat.of()::parseHex).toList();
  }

  private static boolean add(Set<String> set, String entry, int limit) {
    boolean added = set.add(entry);
    if (set.size() > limit) {
      set.remove(set.iterator().next());
    }
    return added;
  }
}
