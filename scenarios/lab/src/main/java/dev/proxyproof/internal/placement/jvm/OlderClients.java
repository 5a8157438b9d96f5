package dev.proxyproof.internal.placement.jvm;

import dev.proxyproof.internal.journal.Entry;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Notices the use of a client that was not built under capture. Most clients read their trust, and
 * many their proxy, only as they are built.
 */
final class OlderClients {
  /**
   * A kind of client.
   *
   * @param type its class, as a {@link Patch} names it
   * @param sends the method that each request passes
   */
  record Library(String name, String type, String sends) {}

  static final List<Library> LIBRARIES =
      List.of(
          new Library("java.net.http", "jdk/internal/net/http/HttpClientImpl", "sendAsync"),
          new Library("OkHttp", "okhttp3/OkHttpClient", "newCall"),
          new Library(
              "Apache HttpClient 4", "org/apache/http/impl/client/InternalHttpClient", "doExecute"),
          new Library(
              "Apache HttpClient 5",
              "org/apache/hc/client5/http/impl/classic/InternalHttpClient",
              "doExecute"),
          new Library("AWS SDK", "/awssdk/core/internal/handler/BaseSyncClientHandler", "execute"),
          new Library("AWS SDK", "/awssdk/core/internal/handler/BaseAsyncClientHandler", "execute"),
          new Library(
              "WebClient",
              "org/springframework/http/client/reactive/ReactorClientHttpConnector",
              "connect"));

  private final Set<Object> built =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final JvmCapture capture;

  OlderClients(JvmCapture capture) {
    this.capture = capture;
  }

  void built(Object client) {
    built.add(client);
  }

  void used(Object client, Library library) {
    if (!built.contains(client)) {
      capture.recordOnce(Entry.Event.OLDER_CLIENT, Map.of("client", library.name()));
    }
  }
}
