package dev.proxyproof.internal.tls;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGeneratorSpi;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.interfaces.XECPrivateKey;
import java.security.interfaces.XECPublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/** X25519 with the JDK's key classes, which hold as numbers what RFC 7748 has in little-endian. */
final class X25519Exchange extends KeyExchange {
  private byte[] scalar = {};

  static final class Generator extends KeyPairGeneratorSpi {
    private static final SecureRandom RANDOM = new SecureRandom();

    @Override
    public void initialize(int size, SecureRandom random) {
      throw new InvalidParameterException("name the curve");
    }

    @Override
    public void initialize(AlgorithmParameterSpec curve, SecureRandom random)
        throws InvalidAlgorithmParameterException {
      if (!isX25519(curve)) {
        throw new InvalidAlgorithmParameterException("the curve is not X25519");
      }
    }

    @Override
    public KeyPair generateKeyPair() {
      byte[] scalar = new byte[X25519.SCALAR_SIZE];
      byte[] point = new byte[X25519.POINT_SIZE];
      X25519.generatePrivateKey(RANDOM, scalar);
      X25519.generatePublicKey(scalar, 0, point, 0);
      try {
        KeyFactory keys = KeyFactory.getInstance("XDH");
        return new KeyPair(
            keys.generatePublic(
                new XECPublicKeySpec(
                    NamedParameterSpec.X25519, new BigInteger(1, Arrays.reverse(point)))),
            keys.generatePrivate(new XECPrivateKeySpec(NamedParameterSpec.X25519, scalar)));
      } catch (GeneralSecurityException e) {
        throw new ProviderException(e);
      }
    }
  }

  private static boolean isX25519(AlgorithmParameterSpec curve) {
    return curve instanceof NamedParameterSpec named && named.getName().equalsIgnoreCase("X25519");
  }

  @Override
  protected void engineInit(Key key, SecureRandom random) throws InvalidKeyException {
    if (!(key instanceof XECPrivateKey own) || !isX25519(own.getParams())) {
      throw new InvalidKeyException("the key is not on X25519");
    }
    scalar = own.getScalar().orElseThrow(() -> new InvalidKeyException("the key is hidden"));
  }

  @Override
  byte[] secretWith(Key key) throws InvalidKeyException {
    if (!(key instanceof XECPublicKey peer) || !isX25519(peer.getParams())) {
      throw new InvalidKeyException("the peer's key is not on X25519");
    }
    byte[] point = Arrays.reverse(BigIntegers.asUnsignedByteArray(X25519.POINT_SIZE, peer.getU()));
    byte[] secret = new byte[X25519.POINT_SIZE];
    if (!X25519.calculateAgreement(scalar, 0, point, 0, secret, 0)) {
      throw new InvalidKeyException("the peer's point has a small order");
    }
    return secret;
  }
}
