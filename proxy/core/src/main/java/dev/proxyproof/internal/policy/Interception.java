package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.tls.Authority;
import dev.proxyproof.internal.tls.CaFiles;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code proxy.intercept}. */
@Shorthand(key = "enabled")
public record Interception(
    @Key(value = "Whether the proxy re-signs TLS with the corporate CA.", otherwise = "true")
        boolean enabled,
    @Key("Hosts whose TLS passes untouched.") List<HostPattern> except,
    @Key(
            value = "Sloppy certificates have no key identifiers, as from many appliances.",
            otherwise = "proper")
        Certificates certificates,
    @Key("A CA of your own, in place of the lab's corporate one.") @Nullable OwnCa ca) {
  public enum Certificates {
    PROPER,
    SLOPPY
  }

  public record OwnCa(
      @Key(
              value = "A PEM file: the CA's certificate, then any above it up to the root.",
              required = true)
          Path certificate,
      @Key(value = "A PEM file with its RSA or EC private key, not encrypted.", required = true)
          Path key) {
    public OwnCa {
      CaFiles.read(certificate, key);
    }

    public Authority authority() {
      return CaFiles.read(certificate, key);
    }
  }

  public boolean covers(Destination destination) {
    return enabled
        && destination.certain().stream().allMatch(host -> HostPattern.first(except, host) == null);
  }

  public boolean isSloppy() {
    return certificates == Certificates.SLOPPY;
  }
}
