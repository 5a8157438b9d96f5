package dev.proxyproof.internal.tls;

import java.math.BigInteger;
import java.security.AlgorithmParameters;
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
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECFieldFp;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.math.ec.custom.sec.SecP384R1Curve;
import org.bouncycastle.util.BigIntegers;

/** ECDH on P-384, which hardened clients offer first, with the JDK's key classes. */
final class P384Exchange extends KeyExchange {
  private static final ECGenParameterSpec NAME = new ECGenParameterSpec("secp384r1");

  private BigInteger scalar = BigInteger.ZERO;

  /** Made on first use. The generator keeps its precomputed multiples. */
  private static final class Curve {
    static final SecureRandom RANDOM = new SecureRandom();
    static final ECParameterSpec SPEC = spec();
    static final ECCurve POINTS = new SecP384R1Curve();
    static final ECPoint GENERATOR =
        POINTS.createPoint(SPEC.getGenerator().getAffineX(), SPEC.getGenerator().getAffineY());

    private static ECParameterSpec spec() {
      try {
        AlgorithmParameters parameters = AlgorithmParameters.getInstance("EC");
        parameters.init(NAME);
        return parameters.getParameterSpec(ECParameterSpec.class);
      } catch (GeneralSecurityException e) {
        throw new ProviderException(e);
      }
    }
  }

  static final class Generator extends KeyPairGeneratorSpi {
    @Override
    public void initialize(int size, SecureRandom random) {
      throw new InvalidParameterException("name the curve");
    }

    @Override
    public void initialize(AlgorithmParameterSpec curve, SecureRandom random)
        throws InvalidAlgorithmParameterException {
      boolean named =
          curve instanceof ECGenParameterSpec given && given.getName().equals(NAME.getName());
      if (!named && !(curve instanceof ECParameterSpec spec && isP384(spec))) {
        throw new InvalidAlgorithmParameterException("the curve is not P-384");
      }
    }

    @Override
    public KeyPair generateKeyPair() {
      BigInteger scalar =
          BigIntegers.createRandomInRange(
              BigInteger.ONE, Curve.SPEC.getOrder().subtract(BigInteger.ONE), Curve.RANDOM);
      ECPoint point = new FixedPointCombMultiplier().multiply(Curve.GENERATOR, scalar).normalize();
      java.security.spec.ECPoint affine =
          new java.security.spec.ECPoint(
              point.getAffineXCoord().toBigInteger(), point.getAffineYCoord().toBigInteger());
      try {
        KeyFactory keys = KeyFactory.getInstance("EC");
        return new KeyPair(
            keys.generatePublic(new ECPublicKeySpec(affine, Curve.SPEC)),
            keys.generatePrivate(new ECPrivateKeySpec(scalar, Curve.SPEC)));
      } catch (GeneralSecurityException e) {
        throw new ProviderException(e);
      }
    }
  }

  private static boolean isP384(ECParameterSpec curve) {
    return curve.getCurve().getField().equals(new ECFieldFp(SecP384R1Curve.q));
  }

  @Override
  protected void engineInit(Key key, SecureRandom random) throws InvalidKeyException {
    if (!(key instanceof ECPrivateKey own) || !isP384(own.getParams())) {
      throw new InvalidKeyException("the key is not on P-384");
    }
    scalar = own.getS();
  }

  @Override
  byte[] secretWith(Key key) throws InvalidKeyException {
    if (!(key instanceof ECPublicKey peer) || !isP384(peer.getParams())) {
      throw new InvalidKeyException("the peer's key is not on P-384");
    }
    try {
      ECPoint point =
          Curve.POINTS.validatePoint(peer.getW().getAffineX(), peer.getW().getAffineY());
      return point.multiply(scalar).normalize().getAffineXCoord().getEncoded();
    } catch (IllegalArgumentException e) {
      throw new InvalidKeyException("the peer's point is not on the curve", e);
    }
  }
}
