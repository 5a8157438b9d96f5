package dev.proxyproof.fuzz;

import dev.proxyproof.internal.base.BadInput;
import java.util.function.Supplier;

/** Jazzer's entry point. Whatever a target throws, other than {@link BadInput}, is a finding. */
public final class Fuzz {
  interface Target {
    void take(byte[] input) throws Exception;
  }

  private static Target target = input -> {};

  private Fuzz() {}

  public static void fuzzerInitialize(String[] arguments) {
    target =
        switch (arguments[0]) {
          case "scenario" -> Parsers::scenario;
          case "journal" -> Parsers::journal;
          case "addresses" -> Addresses::check;
          case "socks" -> new SocksPort();
          case "ocsp" -> new OcspRequests();
          case "ignition" -> Parsers::ignition;
          case "install-config" -> Parsers::installConfig;
          case "login" -> Logins::header;
          case "ntlm" -> Logins::ntlm;
          case "negotiate" -> Logins::negotiate;
          case "kdc" -> Logins::kdc;
          default -> Conversation.with(arguments[0]);
        };
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    try {
      target.take(input);
    } catch (BadInput refused) {
      require(!refused.getMessage().isBlank(), "a refusal gives its cause");
    }
  }

  static void require(boolean holds, String property) {
    if (!holds) {
      throw new AssertionError(property);
    }
  }

  /** For what the lab itself wrote, where a refusal is a finding too. */
  static <T> T accepted(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (BadInput e) {
      throw new AssertionError("our own output is refused", e);
    }
  }
}
