package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a client refused one of the lab's certificates, which are all valid now and for their host.
 */
final class CertificateRemedy {
  private static final String OWN = "own.";

  private final Map<String, String> settings;
  private final Clients.@Nullable Guess guess;
  private final WorkloadProxySettings given;
  private final @Nullable String alert;
  private final boolean corporate;
  private final String ca;
  private final @Nullable String ofGuest;

  CertificateRemedy(Evidence evidence, Attempt attempt) {
    settings = evidence.settings();
    guess = Clients.behind(attempt, evidence);
    given = WorkloadProxySettings.of(evidence, attempt);
    alert = attempt.detail(Detail.ALERT);
    corporate = "corporate".equals(attempt.detail(Detail.CA));
    ca = corporate ? "the corporate CA" : "the lab's CA";
    ofGuest = GuestRemedy.untrusted(evidence, corporate);
  }

  /** For a client that left the handshake. */
  String refused() {
    if ("certificate_expired".equals(alert)) {
      return "the client sent the alert certificate_expired for a certificate that is valid now; correct its clock";
    }
    if ("bad_certificate".equals(alert)
        && guess != null
        && guess.certain()
        && guess.client().namesUnknownCa()) {
      return guess.client().name()
          + " sent the alert bad_certificate, not unknown_ca, so the CA is not the cause; check that its"
          + " clock is not behind, and which host name it expects";
    }
    String withheld = withheld();
    if (withheld != null) {
      return withheld;
    }
    return "unknown_ca".equals(alert)
        ? "the client sent the alert unknown_ca: " + notTaken("")
        : notTaken("probably ")
            + ". "
            + (alert == null
                ? "The client gave no reason"
                : "Its alert, " + alert + ", does not say why")
            + ": a wrong clock or a pinned key looks the same";
  }

  /** For a client that finished the handshake, and then sent nothing. */
  String silent() {
    String withheld = withheld();
    return "the client finished the TLS handshake and sent no request, as some do when they refuse a"
        + " certificate. If so: "
        + (withheld != null
            ? withheld
            : notTaken("perhaps ") + "; or check its clock, and any pinned key");
  }

  /** The remedy where the CA is known not to have reached the client; otherwise null. */
  private @Nullable String withheld() {
    if (ofGuest != null) {
      return ofGuest;
    }
    String trust = settings.get("trust");
    Client client = guess == null || !guess.certain() ? null : guess.client();
    List<String> read = client == null ? caVariables() : client.caVariables();
    for (String name : read) {
      if ("set".equals(settings.get(OWN + name))) {
        return "run.env gives %s a file of its own%s; add %s to that file"
            .formatted(name, client == null ? ", which this client may read" : "", ca);
      }
    }
    if ("none".equals(trust) || (corporate && "public".equals(trust))) {
      return "the workload was not given "
          + ca
          + "; "
          + advice(Client::trust, "add it to the client's roots")
          + ", or set run.trust: all";
    }
    if ("system".equals(trust) || (client != null && client.systemRoots())) {
      return null;
    }
    if (given.readsProperties()) {
      read = List.of(JvmProperties.TOOL_OPTIONS);
    }
    for (String name : read) {
      if ("unset".equals(settings.get(OWN + name))) {
        return "run.unset removes "
            + name
            + ", which gave it "
            + ca
            + "; "
            + advice(Client::trust, "add that to the client's roots");
      }
    }
    return given.lost(read);
  }

  /** For a client that is not known: the CA variables that are not as the lab gave them. */
  private List<String> caVariables() {
    return Stream.concat(
            settings.keySet().stream()
                .filter(key -> key.startsWith(OWN))
                .map(key -> key.substring(OWN.length())),
            given.dropped().stream())
        .filter(name -> !name.matches("(?i).*_proxy|" + JvmProperties.TOOL_OPTIONS))
        .sorted()
        .toList();
  }

  /**
   * @param doubt a word and a blank, or nothing
   */
  private String notTaken(String doubt) {
    String trust = settings.get("trust");
    if (trust == null) {
      return "the client "
          + doubt
          + "does not trust "
          + ca
          + "; "
          + advice(Client::trust, "add it to the roots that it uses");
    }
    if (!trust.equals("system")) {
      return "the workload was given "
          + ca
          + ", so the client "
          + doubt
          + "has roots of its own; "
          + advice(Client::ownRoots, "add it to the roots that it uses");
    }
    if (given.isOwnJvm()) {
      return "run.trust: system gives this JVM no CA, as a JVM does not read the system's bundle; make the program load "
          + ca
          + " into its trust store";
    }
    return ca
        + " was in the system's bundle alone, and the client "
        + doubt
        + "did not take it from there; "
        + advice(
            client -> client.systemRoots() ? client.ownRoots() : client.trust(),
            "make it load that bundle, or add the CA to the roots that it uses");
  }

  private String advice(Function<Client, @Nullable String> known, String otherwise) {
    if (guess == null) {
      return otherwise + (given.readsProperties() ? "" : Clients.hints(given.program(), known));
    }
    String text = known.apply(guess.client());
    return text == null ? otherwise : guess.advise(text);
  }
}
