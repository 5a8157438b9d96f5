package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import java.util.List;

/** The kinds of finding: the errors, and from {@link #UNTRUSTED_CA} on the notes. */
public enum FindingCode {
  BYPASS,
  PROXIED_METADATA,
  UNEXPECTED_PROXY,
  UNEXPECTED_CONTACT,
  NOT_SEEN,
  NOT_COMPLETED,
  CREDENTIAL_LEAK,
  WORKLOAD_FAILED,
  JOURNAL_INCOMPLETE,
  BLIND_SPOT,
  INVALID_CONFIG,
  NODE_MISSING,
  REFUSAL_IGNORED,
  HANDLER_FAILED,
  UNTRUSTED_CA,
  PROXY_AUTH,
  PROXY_DENIED,
  LOCAL_DNS,
  TLS_FAILED,
  FETCH_FAILED,
  REDIRECT_NOT_FOLLOWED,
  OTHER_METHOD,
  PROXIED_PRIVATE,
  UNREADABLE_REQUEST,
  ENDED_EARLY,
  UNRECORDED_HOST,
  CHILD_PROCESS,
  REPLAY_MISS,
  ASSISTED,
  KNOWN_FIXED;

  /** An error fails the verdict. The rest are notes, which do so only under {@code strict}. */
  public boolean isError() {
    return compareTo(UNTRUSTED_CA) < 0;
  }

  /** Whether an attempt took a route that a rule forbids. */
  public boolean isWrongRoute() {
    return compareTo(UNEXPECTED_CONTACT) <= 0;
  }

  /** Rejects a {@code reproduces} list that no verdict could meet. */
  static void checkReproducible(List<FindingCode> codes, boolean strict) {
    for (int i = 0; i < codes.size(); i++) {
      if (!codes.get(i).isError() && (!strict || codes.get(i) == KNOWN_FIXED)) {
        throw BadInput.under(
            List.of("reproduces", Integer.toString(i)),
            EnumNames.of(codes.get(i))
                + " is a note, which fails a verdict only under strict: true; name the error that comes with it,"
                + " such as not-completed or workload-failed");
      }
    }
  }
}
