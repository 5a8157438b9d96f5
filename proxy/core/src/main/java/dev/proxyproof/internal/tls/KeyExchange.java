package dev.proxyproof.internal.tls;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.KeyAgreementSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** A key agreement of one phase, in the form that the JDK calls. */
abstract class KeyExchange extends KeyAgreementSpi {
  private byte[] secret = {};

  abstract byte[] secretWith(Key peer) throws InvalidKeyException;

  @Override
  protected final void engineInit(Key key, AlgorithmParameterSpec unused, SecureRandom random)
      throws InvalidKeyException {
    engineInit(key, random);
  }

  @Override
  protected final @Nullable Key engineDoPhase(Key peer, boolean last) throws InvalidKeyException {
    secret = secretWith(peer);
    return null;
  }

  @Override
  protected final byte[] engineGenerateSecret() {
    return secret.clone();
  }

  @Override
  protected final int engineGenerateSecret(byte[] into, int offset) {
    System.arraycopy(secret, 0, into, offset, secret.length);
    return secret.length;
  }

  @Override
  protected final SecretKey engineGenerateSecret(String algorithm) {
    return new SecretKeySpec(secret, algorithm);
  }
}
