package dev.proxyproof.internal.simulator.replay;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.blob.Blob;
import dev.proxyproof.internal.simulator.blob.Download;
import dev.proxyproof.internal.simulator.blob.Validators;
import dev.proxyproof.internal.simulator.shared.NamedService;
import dev.proxyproof.internal.simulator.shared.Times;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers for the hosts of a recording. It counts requests, to give changing answers in order. */
public final class ReplayService extends NamedService {
  private final Path folder;
  private final List<RecordedExchange> exchanges;
  private final Set<Endpoint> targets = new HashSet<>();
  private final Map<List<Object>, List<RecordedExchange>> byResource = new HashMap<>();
  private final Map<List<RecordedExchange>, Integer> given = new HashMap<>();

  /** The folder has passed {@link RecordingIndex#check}. */
  public ReplayService(Path folder) {
    super("replay");
    this.folder = folder;
    exchanges = RecordingIndex.read(folder).exchanges();
    for (RecordedExchange each : exchanges) {
      byResource.computeIfAbsent(each.resource(), key -> new ArrayList<>()).add(each);
      Endpoint target = each.target();
      targets.add(target);
      // A request by the other scheme is then a miss that names its neighbour.
      if (super.ports().contains(target.port())) {
        super.ports().forEach(port -> targets.add(new Endpoint(target.host(), port)));
      }
    }
  }

  @Override
  public boolean serves(Endpoint target) {
    return targets.contains(target);
  }

  /** So did the proxy that intercepted while it was recorded. */
  @Override
  public boolean speaksHttp2() {
    return true;
  }

  @Override
  public Set<Integer> ports() {
    return targets.stream().map(Endpoint::port).collect(Collectors.toSet());
  }

  @Override
  public Response handle(Request request) throws IOException {
    String url = RecordedExchange.url(request);
    String upload = UploadHash.of(request);
    Map<String, String> sent = RecordedExchange.headers(request);
    List<RecordedExchange> fitting =
        byResource.getOrDefault(RecordedExchange.resource(url, upload), List.of()).stream()
            .filter(
                each ->
                    each.method().equals(request.method())
                        || (request.method().equals("HEAD") && each.method().equals("GET")))
            .filter(each -> !each.isConditional() || hasConditions(each, sent))
            .toList();
    if (fitting.isEmpty()) {
      return miss(request.method(), url, upload);
    }
    List<String> random = randomParameters(url);
    fitting = prefer(fitting, each -> hasSame(each, sent, RecordedExchange.AUTHORIZATION));
    fitting = prefer(fitting, each -> randomParameters(each.url()).equals(random));
    for (String header : RecordedExchange.NEGOTIATION) {
      fitting = prefer(fitting, each -> hasSame(each, sent, header));
    }
    fitting = prefer(fitting, each -> each.method().equals(request.method()));
    fitting = prefer(fitting, each -> hasConditions(each, sent));

    // A HEAD, a range or a condition that was not recorded looks at the answer that is next.
    boolean conditionsRecorded = hasConditions(fitting.get(0), sent);
    boolean derived =
        !fitting.get(0).method().equals(request.method())
            || (!conditionsRecorded
                && RecordedExchange.CONDITIONS.stream().anyMatch(sent::containsKey));
    RecordedExchange recorded = next(fitting, !derived);
    Response answer = answer(request, recorded, conditionsRecorded);
    String difference = difference(recorded, url, sent);
    return difference == null
        ? answer
        : new Response(
            answer.status(),
            answer.headers(),
            answer.body(),
            "it got the answer to a request " + difference,
            Cause.NOT_RECORDED);
  }

  /** What the recorded request had that may have chosen its answer, and this one has not. */
  private static @Nullable String difference(
      RecordedExchange recorded, String url, Map<String, String> sent) {
    if (!hasSame(recorded, sent, RecordedExchange.AUTHORIZATION)) {
      if (!sent.containsKey(RecordedExchange.AUTHORIZATION)) {
        return "with Authorization (any login will do)";
      }
      if (recorded.status() >= 400) {
        return "without Authorization";
      }
    }
    List<String> then = StoredQuery.of(StoredQuery.queryOf(recorded.url())).guessed();
    List<String> now = StoredQuery.of(StoredQuery.queryOf(url)).guessed();
    String other =
        Stream.concat(then.stream(), now.stream())
            .filter(each -> !then.contains(each) || !now.contains(each))
            .findFirst()
            .orElse(null);
    if (other != null) {
      return "with another value of " + StoredQuery.nameOf(other);
    }
    return RecordedExchange.NEGOTIATION.stream()
        .filter(name -> !hasSame(recorded, sent, name) && recorded.variesBy(name))
        .map(name -> "with another " + name)
        .findFirst()
        .orElse(null);
  }

  private static List<RecordedExchange> prefer(
      List<RecordedExchange> all, Predicate<RecordedExchange> better) {
    List<RecordedExchange> some = all.stream().filter(better).toList();
    return some.isEmpty() ? all : some;
  }

  private static boolean hasSame(RecordedExchange recorded, Map<String, String> sent, String name) {
    return Objects.equals(recorded.request().get(name), sent.get(name));
  }

  private static boolean hasConditions(RecordedExchange recorded, Map<String, String> sent) {
    return RecordedExchange.CONDITIONS.stream().allMatch(name -> hasSame(recorded, sent, name));
  }

  private static List<String> randomParameters(String url) {
    return StoredQuery.of(StoredQuery.queryOf(url)).hashes(true);
  }

  /** The last answer repeats. */
  private synchronized RecordedExchange next(List<RecordedExchange> answers, boolean advance) {
    int at = given.getOrDefault(answers, 0);
    if (advance && at < answers.size() - 1) {
      given.put(answers, at + 1);
    }
    return answers.get(at);
  }

  private Response answer(Request request, RecordedExchange recorded, boolean asRecorded)
      throws IOException {
    List<Map.Entry<String, String>> fields = new ArrayList<>();
    recorded
        .headers()
        .forEach((name, values) -> values.forEach(value -> fields.add(Map.entry(name, value))));
    Headers headers = new Headers(fields);
    if (recorded.body() == null) {
      // A HEAD has the length that was recorded, or none.
      Body none = recorded.method().equals("HEAD") ? new Body(-1, out -> {}) : Body.EMPTY;
      return new Response(recorded.status(), headers, none);
    }
    Path file = RecordingIndex.body(folder, recorded.body());
    if (asRecorded || recorded.status() != 200 || !request.isRead()) {
      return new Response(recorded.status(), headers, Body.of(file, 0, recorded.size()));
    }
    Validators validators =
        new Validators(
            Objects.requireNonNullElse(headers.first("ETag"), '"' + recorded.body() + '"'),
            Objects.requireNonNullElse(Times.parse(headers.first("Last-Modified")), Instant.now()));
    Response part = new Download(new Blob(file, recorded.size()), validators).answer(request);
    String range = part.headers().first("Content-Range");
    return new Response(
        part.status(), range == null ? headers : headers.with("Content-Range", range), part.body());
  }

  private Response miss(String method, String url, @Nullable String upload) {
    RecordedExchange nearest =
        Collections.max(
            exchanges,
            Comparator.comparingInt((RecordedExchange each) -> likeness(each.url(), url))
                .thenComparing(each -> each.method().equals(method))
                .thenComparing(each -> -each.url().length()));
    String difference = "";
    if (nearest.method().equals(method)
        && RecordedExchange.resource(url, nearest.upload()).equals(nearest.resource())) {
      difference =
          Objects.equals(upload, nearest.upload())
              ? ", which got only a " + nearest.status() + " for its own range or condition"
              : ", with another body";
    }
    String reason =
        "the nearest recorded request is " + nearest.method() + " " + nearest.url() + difference;
    Response text =
        Response.text(
            404, "proxyproof: " + method + " " + url + " was not recorded; " + reason + "\n");
    return new Response(404, text.headers(), text.body(), reason, Cause.NOT_RECORDED);
  }

  /** How far two URLs agree from their host on, and then from their end. */
  private static int likeness(String recorded, String asked) {
    String a = recorded.substring(recorded.indexOf(':'));
    String b = asked.substring(asked.indexOf(':'));
    int most = Math.min(a.length(), b.length());
    int start = 0;
    while (start < most && a.charAt(start) == b.charAt(start)) {
      start++;
    }
    int end = 0;
    while (start + end < most && a.charAt(a.length() - 1 - end) == b.charAt(b.length() - 1 - end)) {
      end++;
    }
    return 2 * start + end;
  }
}
