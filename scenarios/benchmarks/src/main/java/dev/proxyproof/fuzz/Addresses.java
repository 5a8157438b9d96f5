package dev.proxyproof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Durations;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The readers of single values. Each gets the input's first line; the second is a candidate. */
final class Addresses {
  private Addresses() {}

  static void check(byte[] input) {
    String[] lines = new String(input, UTF_8).split("\n", 2);
    String text = lines[0];
    String other = lines[lines.length - 1];
    endpoint(text);
    hostPattern(text, other);
    pathPattern(text, other);
    urls(text, other);
    Duration duration = read(Durations::parse, text);
    if (duration != null) {
      Duration again = Fuzz.accepted(() -> Durations.parse(Durations.format(duration)));
      Fuzz.require(again.equals(duration), "a duration survives its text");
    }
  }

  private static void endpoint(String text) {
    Endpoint endpoint = Endpoint.parse(text, 80);
    if (endpoint != null) {
      String host = endpoint.host();
      Fuzz.require(Hosts.normalize(host).equals(host), "a host has one spelling");
      Fuzz.require(endpoint.equals(Endpoint.parse(endpoint.toString(), 0)), "an endpoint's text");
      // A zone is dropped, whatever it holds.
      String spelling = text.replaceFirst("(?s)%.*]", "]").replaceFirst(":$", "");
      HostPattern own = Fuzz.accepted(() -> HostPattern.parse(spelling));
      Fuzz.require(own.matches(host, endpoint.port()), "a host matches its own spelling");
    }
  }

  private static void hostPattern(String text, String other) {
    HostPattern pattern = read(HostPattern::parse, text);
    HostPattern narrow = read(HostPattern::parse, other);
    if (pattern != null && narrow != null) {
      Fuzz.require(pattern.covers(pattern), "a pattern covers itself");
      if (pattern.covers(narrow) && narrow.matches(narrow.host(), narrow.port())) {
        Fuzz.require(pattern.matches(narrow.host(), narrow.port()), "covering implies matching");
      }
    }
  }

  private static void pathPattern(String text, String path) {
    PathPattern pattern = read(PathPattern::parse, text);
    if (pattern != null) {
      pattern.matches(path);
      Fuzz.require(pattern.matches(text.replace("*", path)), "a star is any run of characters");
    }
  }

  private static void urls(String text, String other) {
    Fuzz.require(Urls.decode(Urls.encode(text)).equals(text), "text survives percent-encoding");
    Fuzz.require(!Urls.redact(text).contains("?"), "the query is redacted");
    ServerUrl server = read(ServerUrl::parse, text);
    if (server != null) {
      ServerUrl again = Fuzz.accepted(() -> ServerUrl.parse(server.toString()));
      Fuzz.require(again.endpoint().equals(server.endpoint()), "a server's URL keeps its host");
    }
    GoUrl url = GoUrl.read(text);
    if (url != null) {
      url.endpoint();
      url.basic();
      url.resolve(other);
      Fuzz.require(url.target().matches("[!-~]+"), "a target fits a request line");
      if (url.userinfo() != null) {
        Fuzz.require(!Urls.redact(text).matches("[^/]*//[^/]*@.*"), "the userinfo is redacted");
      }
    }
  }

  private static <T> @Nullable T read(Function<String, T> parser, String text) {
    try {
      return parser.apply(text);
    } catch (BadInput e) {
      return null;
    }
  }
}
