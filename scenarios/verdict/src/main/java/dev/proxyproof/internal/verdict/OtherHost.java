package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.List;

/**
 * A host that an attempt was also aimed at, beside the one that the journal names.
 *
 * @param mayExcuse whether a rule for it can permit the route. What a client merely wrote cannot
 */
record OtherHost(String host, boolean mayExcuse) {

  static List<OtherHost> of(Attempt attempt) {
    String address = attempt.detail(Detail.ADDRESS);
    boolean ownAddress =
        attempt.route() == Route.DIRECT && address != null && !Destination.isSynthetic(address);
    // Nearly every attempt has no other host.
    if (!ownAddress
        && attempt.detail(Detail.HOST_HEADER) == null
        && attempt.detail(Detail.SNI) == null
        && attempt.detail(Detail.ALIASES) == null) {
      return List.of();
    }
    List<OtherHost> others = new ArrayList<>();
    if (address != null && ownAddress) {
      others.add(new OtherHost(address, true));
    }
    List<String> written = new ArrayList<>(0);
    for (Detail detail : List.of(Detail.HOST_HEADER, Detail.SNI)) {
      String text =
          detail == Detail.HOST_HEADER && isSentToProxy(attempt) ? null : attempt.detail(detail);
      Endpoint named = text == null ? null : Endpoint.parse(text, 443);
      if (named != null) {
        written.add(named.host());
      }
    }
    String aliases = attempt.detail(Detail.ALIASES);
    for (String alias : aliases == null ? new String[0] : aliases.split(",")) {
      others.add(
          new OtherHost(
              alias,
              alias.equals(address)
                  || (!written.contains(alias)
                      && Hosts.literal(String.valueOf(attempt.host())) != null)));
    }
    written.forEach(host -> others.add(new OtherHost(host, false)));
    others.removeIf(other -> other.host.equals(attempt.host()));
    return others;
  }

  /** The proxy replaces the Host header of such a request, so no origin sees it. */
  private static boolean isSentToProxy(Attempt attempt) {
    return attempt.route() == Route.PROXY
        && attempt.detail(Detail.TUNNELLED) == null
        && attempt.detail(Detail.CA) == null;
  }
}
