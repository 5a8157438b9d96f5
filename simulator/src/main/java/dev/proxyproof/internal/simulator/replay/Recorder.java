package dev.proxyproof.internal.simulator.replay;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.UpstreamTap;
import dev.proxyproof.internal.net.Urls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores what real hosts answer, for {@code run --record}. */
public final class Recorder implements UpstreamTap, AutoCloseable {
  private static final Pattern REALM = Pattern.compile("(?i)realm=\"(https?://[^\"?]+)");

  private static final String EMPTY =
      "no request went through the proxy to a host under proxy.upstream";

  private final Path path;
  final RecordingFolder folder;
  private final List<RecordedExchange> exchanges = new ArrayList<>();

  private final MissingAnswers missing = new MissingAnswers();

  /** The token endpoints that challenges have named. */
  private final Set<String> realms = new HashSet<>();

  private @Nullable IOException failure;
  private @Nullable String otherGap;

  /**
   * What became of a recording.
   *
   * @param summary for the user
   */
  public record Saved(boolean complete, String summary) {}

  /** Takes the folder, or throws {@link BadInput} or {@link CannotRun}. */
  public Recorder(Path path) {
    this.path = path;
    try {
      folder = RecordingFolder.open(path);
    } catch (IOException e) {
      throw CannotRun.unwritable(path, e);
    }
  }

  @Override
  public synchronized TappedCall begin(Request request) {
    boolean realm = realms.contains(Urls.redact(RecordedExchange.url(request)));
    RecordingCall call = new RecordingCall(this, request, realm);
    missing.began(call);
    return call;
  }

  synchronized void challenged(String header) {
    REALM
        .matcher(header)
        .results()
        .forEach(realm -> realms.add(realm.group(1).replace(":443/", "/")));
  }

  synchronized void add(RecordingCall call, RecordedExchange exchange) {
    exchanges.add(exchange);
    missing.answered(call, exchange);
  }

  /** The exchange has what was seen of the call, and no body. */
  synchronized void cut(RecordingCall call, RecordedExchange exchange) {
    missing.cut(call, exchange);
  }

  /** Marks the recording as cut short by something that never got to a real host. */
  public synchronized void lacks(String reason) {
    otherGap = reason;
  }

  synchronized void failed(IOException cause) {
    failure = cause;
  }

  /**
   * Adds another recording to this one.
   *
   * @param maker makes that recording in the folder that it is given
   */
  public synchronized void include(Consumer<Path> maker) {
    Path other = folder.draft();
    maker.accept(other);
    RecordingIndex index = RecordingIndex.read(other);
    if (!index.complete() && !EMPTY.equals(index.reason())) {
      otherGap = index.reason();
    }
    try {
      for (String hash : index.bodies()) {
        folder.keep(RecordingIndex.body(other, hash), hash);
      }
    } catch (IOException e) {
      failed(e);
    }
    exchanges.addAll(index.exchanges());
  }

  /**
   * Writes the index. Call it once, when no request is left.
   *
   * @param cutShort why the workload did not get to its end; null if it did
   */
  public synchronized Saved finish(@Nullable String cutShort) {
    String gap = gap(cutShort);
    RecordingIndex index = RecordingIndex.of(exchanges, gap);
    if (gap == null && index.bytes().length > TextFiles.MAX_BYTES) {
      gap =
          "its index is above the limit of "
              + (TextFiles.MAX_BYTES >> 20)
              + " MiB; record it in parts";
      index = RecordingIndex.of(exchanges, gap);
    }
    boolean saved;
    try {
      if (failure != null) {
        throw failure;
      }
      saved = folder.save(index);
    } catch (IOException e) {
      throw CannotRun.unwritable(path, e);
    }
    if (gap != null) {
      return new Saved(
          false,
          "The recording was cut short: "
              + Printable.of(gap)
              + (saved
                  ? ". It is marked so in " + path
                  : ". The earlier one in " + path + " is kept")
              + ".");
    }
    return new Saved(true, summary(index.exchanges()));
  }

  private @Nullable String gap(@Nullable String cutShort) {
    String all =
        Stream.of(cutShort, otherGap, missing.describe())
            .filter(Objects::nonNull)
            .collect(Collectors.joining(", and "));
    return !all.isEmpty() ? all : exchanges.isEmpty() ? EMPTY : null;
  }

  private String summary(List<RecordedExchange> stored) {
    Set<String> hosts = new TreeSet<>();
    Set<List<Object>> whole = new HashSet<>();
    for (RecordedExchange each : stored) {
      hosts.add(each.target().host());
      if (each.status() == 200 && each.method().equals("GET")) {
        whole.add(each.resource());
      }
    }
    String cached =
        stored.stream()
            .filter(each -> each.status() == 304 && !whole.contains(each.resource()))
            .findFirst()
            .map(
                each ->
                    "\n"
                        + Printable.of(each.url())
                        + " came from the client's cache, so a replay needs that cache too. Record with empty caches.")
            .orElse("");
    return "Recorded %d answer%s from %s in %s.%s"
        .formatted(
            stored.size(), stored.size() == 1 ? "" : "s", String.join(", ", hosts), path, cached);
  }

  @Override
  public void close() {
    try {
      folder.close();
    } catch (IOException e) {
      throw CannotRun.unwritable(path, e);
    }
  }
}
