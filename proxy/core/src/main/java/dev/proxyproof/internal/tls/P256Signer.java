package dev.proxyproof.internal.tls;

import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.ECFieldFp;
import java.security.spec.ECParameterSpec;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.custom.sec.SecP256R1Curve;
import org.jspecify.annotations.Nullable;

/** ECDSA with SHA-256, for signing with P-256 keys alone. */
final class P256Signer extends SignatureSpi {
  /** One instance, as it keeps the generator's precomputed multiples. */
  private static @Nullable ECDomainParameters domain;

  private final Signer signer = new DSADigestSigner(new ECDSASigner(), new SHA256Digest());

  @Override
  protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
    if (!(key instanceof ECPrivateKey ec)
        || !ec.getParams().getCurve().getField().equals(new ECFieldFp(SecP256R1Curve.q))) {
      throw new InvalidKeyException("the key is not on P-256");
    }
    signer.init(true, new ECPrivateKeyParameters(ec.getS(), domain(ec.getParams())));
  }

  private static synchronized ECDomainParameters domain(ECParameterSpec p256) {
    if (domain == null) {
      ECCurve curve = new SecP256R1Curve();
      domain =
          new ECDomainParameters(
              curve,
              curve.createPoint(p256.getGenerator().getAffineX(), p256.getGenerator().getAffineY()),
              p256.getOrder());
    }
    return domain;
  }

  @Override
  protected void engineUpdate(byte value) {
    signer.update(value);
  }

  @Override
  protected void engineUpdate(byte[] bytes, int offset, int length) {
    signer.update(bytes, offset, length);
  }

  @Override
  protected byte[] engineSign() throws SignatureException {
    try {
      return signer.generateSignature();
    } catch (CryptoException e) {
      throw new SignatureException(e);
    }
  }

  @Override
  protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
    throw new InvalidKeyException("this engine only signs");
  }

  @Override
  protected boolean engineVerify(byte[] signature) throws SignatureException {
    throw new SignatureException("this engine only signs");
  }

  @Override
  @Deprecated
  protected void engineSetParameter(String name, Object value) {
    throw new InvalidParameterException(name);
  }

  @Override
  @Deprecated
  protected Object engineGetParameter(String name) {
    throw new InvalidParameterException(name);
  }
}
