package dev.proxyproof.internal.workload.ignition;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.openshift.ignition.FetchFailure;
import dev.proxyproof.internal.openshift.ignition.FetchRoutes;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import dev.proxyproof.journal.Route;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Retries, redirects and the log, for Ignition's own HTTP client and for the clouds' clients in it.
 */
final class RetryingClient {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final int MAX_REDIRECTS = 30;
  private static final int FIRST_PAUSE_MS = 200;
  private static final int LONGEST_PAUSE_MS = 5000;

  /**
   * How one kind of client behaves.
   *
   * @param tries the client's own limit, or {@link #UNLIMITED}
   * @param totalTimeout in seconds, for all the tries together; 0 for none
   */
  record Profile(
      GoTransport transport,
      Function<GoUrl, FetchRoutes.Way> routes,
      int tries,
      int totalTimeout,
      Set<Integer> alsoRetried) {
    static final int UNLIMITED = Integer.MAX_VALUE;

    Profile(
        GoTransport transport,
        Function<GoUrl, FetchRoutes.Way> routes,
        int tries,
        int totalTimeout) {
      this(transport, routes, tries, totalTimeout, Set.of());
    }

    Profile retrying(Set<Integer> statuses) {
      return new Profile(transport, routes, tries, totalTimeout, statuses);
    }
  }

  private final Journal journal;
  private final Consumer<String> log;
  private final int maxTries;
  private final Set<Map<String, String>> advised = new HashSet<>();

  /** Gives up after {@code maxTries}, even where Ignition would keep retrying. */
  RetryingClient(Journal journal, Consumer<String> log, int maxTries) {
    this.journal = journal;
    this.log = log;
    this.maxTries = maxTries;
  }

  /** Retries after an I/O error, a 5xx or a status that the profile lists. */
  ReplyStream send(Profile profile, String method, GoUrl url, Headers headers)
      throws FetchFailure, InterruptedException {
    Deadline total = Deadline.afterSeconds(profile.totalTimeout());
    int pause = FIRST_PAUSE_MS;
    for (int attempt = 1; ; attempt++) {
      String failure;
      try {
        ReplyStream reply = followRedirects(profile, method, url, headers, total);
        if (reply.status() < 500 && !profile.alsoRetried().contains(reply.status())) {
          // The table of fetches has those that simply worked.
          if (reply.status() >= 300 || attempt > 1) {
            log.accept(method + " " + url + ": " + reply.statusText());
          }
          return reply;
        }
        reply.close();
        failure = reply.statusText();
      } catch (IOException e) {
        failure = describe(e);
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      log.accept(method + " " + url + ": attempt #" + attempt + ": " + failure);
      if (attempt >= Math.min(profile.tries(), maxTries)) {
        throw new FetchFailure(gaveUp(profile, url, attempt));
      }
      if (total.millisLeft() <= pause) {
        throw new FetchFailure("unable to fetch resource in time: " + url);
      }
      Thread.sleep(pause);
      pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
    }
  }

  /** Journals why this host gets this route, for the remedy if the route turns out wrong. */
  void recordAdvice(GoUrl url, FetchRoutes.Way way) {
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("host", Hosts.normalize(url.host()));
    fields.put("whenRouted", EnumNames.of(way.proxy() == null ? Route.DIRECT : Route.PROXY));
    fields.put("remedy", way.why() + "; " + way.remedy());
    boolean directMetadata = way.proxy() == null && Hosts.isMetadata(url.host());
    if (!directMetadata && advised.add(fields)) {
      journal.event("advice", fields);
    }
  }

  private ReplyStream followRedirects(
      Profile profile, String method, GoUrl first, Headers firstHeaders, Deadline total)
      throws IOException {
    GoUrl url = first;
    Headers headers = firstHeaders;
    for (int hops = 0; hops <= MAX_REDIRECTS; hops++) {
      FetchRoutes.Way way = profile.routes().apply(url);
      recordAdvice(url, way);
      ReplyStream reply = profile.transport().send(method, url, headers, way.proxy(), total);
      String location = reply.header("Location");
      if (location == null || !REDIRECTS.contains(reply.status()) || method.equals("HEAD")) {
        return reply;
      }
      reply.close();
      url = url.resolve(location);
      if (url == null || !url.isHttp()) {
        throw new IOException("redirected to something other than an http or https URL");
      }
      // Ignition keeps no header across a redirect, not even its Accept.
      headers = Headers.NONE;
    }
    throw new IOException("more than " + MAX_REDIRECTS + " redirects");
  }

  private static String describe(IOException e) {
    if (e instanceof SocketTimeoutException) {
      return "no answer in time";
    }
    String message = Objects.requireNonNullElse(e.getMessage(), e.toString());
    boolean reset = e instanceof SocketException || e.getCause() instanceof SocketException;
    return reset ? "connection reset" : message;
  }

  private static String gaveUp(Profile profile, GoUrl url, int attempts) {
    String stopped =
        "gave up on " + url + " after " + attempts + (attempts == 1 ? " attempt" : " attempts");
    if (profile.tries() != Profile.UNLIMITED) {
      return stopped;
    }
    return stopped
        + "; a real machine retries "
        + (profile.totalTimeout() == 0 ? "for ever" : "for " + profile.totalTimeout() + "s");
  }
}
