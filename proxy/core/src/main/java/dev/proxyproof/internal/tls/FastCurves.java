package dev.proxyproof.internal.tls;

import java.security.Provider;
import java.security.Security;
import java.util.function.Supplier;

/**
 * Bouncy Castle's arithmetic for the two costly steps of a TLS handshake, which JDK 17 does several
 * times more slowly. Bouncy Castle's own provider would add megabytes to the jar. What these
 * engines refuse, such as other curves, the JDK passes on to its own.
 */
public final class FastCurves extends Provider {
  private static final long serialVersionUID = 1;

  private FastCurves() {
    super("proxyproof", "1", "X25519, ECDH on P-384, and signing on P-256");
    add("Signature", "SHA256withECDSA", P256Signer::new);
    add("KeyPairGenerator", "XDH", X25519Exchange.Generator::new);
    add("KeyAgreement", "XDH", X25519Exchange::new);
    add("KeyPairGenerator", "EC", P384Exchange.Generator::new);
    add("KeyAgreement", "ECDH", P384Exchange::new);
  }

  /** It changes the whole JVM, so it is not for a lab that is embedded in a user's. */
  public static void install() {
    Security.insertProviderAt(new FastCurves(), 1);
  }

  private void add(String type, String algorithm, Supplier<Object> engine) {
    putService(
        new Service(this, type, algorithm, FastCurves.class.getName(), null, null) {
          @Override
          public Object newInstance(Object unused) {
            return engine.get();
          }
        });
  }
}
