package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.check.Setting;
import dev.proxyproof.internal.check.Templates;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one resource by the rules of config version 3.{@code spec}.0. */
record ResourceReader(int spec) {
  /** The first config version that has each scheme. */
  private static final Map<String, Integer> SCHEMES =
      Map.of("http", 0, "https", 0, "tftp", 0, "s3", 0, "data", 0, "gs", 2, "arn", 4);

  /** A config or a certificate, which 3.0.0 cannot compress. */
  IgnitionResource reference(Setting resource) {
    return read(resource, spec > 0);
  }

  IgnitionResource contents(Setting resource) {
    return read(resource, true);
  }

  static void requireNew(Set<Object> seen, Object key, Setting item) {
    if (!seen.add(key)) {
      item.error(
          "duplicate entry defined",
          "remove it; Ignition refuses the whole config for a repeated entry");
    }
  }

  static String urlRemedy(String text, String usual) {
    return Templates.hasPlaceholder(text)
        ? "fill in the placeholder; if this file is a scenario's template, run that scenario"
        : usual;
  }

  private IgnitionResource read(Setting resource, boolean compressible) {
    resource.knownKeys("source", "compression", "httpHeaders", "verification");
    Setting given = resource.get("source");
    GoUrl source = source(given);
    Setting hash = resource.get("verification").get("hash");
    if (hash.isPresent() && !given.isPresent()) {
      hash.error(
          "source must be specified if verification is specified",
          "add a source, or remove the hash");
    }
    return new IgnitionResource(
        given.place(),
        resource.path(),
        source,
        compressible ? compression(resource.get("compression")) : null,
        hash(hash),
        spec == 0 ? Map.of() : headers(resource.get("httpHeaders"), given, source));
  }

  private @Nullable GoUrl source(Setting source) {
    String text = source.text();
    if (text == null || text.isEmpty()) {
      return text == null ? null : GoUrl.EMPTY;
    }
    GoUrl url = GoUrl.read(text);
    if (url == null) {
      source.error(
          "unable to parse url",
          urlRemedy(
              text,
              "write a whole URL, such as https://HOST/PATH, and percent-encode what is special"));
      return null;
    }
    Integer since = SCHEMES.get(url.scheme());
    if (since == null || since > spec) {
      source.error(
          "invalid url scheme '" + url.scheme() + "'",
          since == null
              ? "use http, https, tftp, s3, arn, gs or data"
              : "set ignition.version to 3." + since + ".0 or later");
      return null;
    }
    try {
      if (url.scheme().equals("data")) {
        DataUrl.decode(url);
      } else if (url.scheme().equals("s3") || url.scheme().equals("arn")) {
        S3Address.of(url);
      }
      return url;
    } catch (IOException e) {
      source.error(
          String.valueOf(e.getMessage()),
          url.scheme().equals("data")
              ? "write data:;base64, and then padded Base64 in one line"
              : "write s3://BUCKET/KEY or arn:aws:s3:::BUCKET/KEY");
      return null;
    }
  }

  private static @Nullable String compression(Setting compression) {
    String text = compression.text();
    if (text != null && !text.isEmpty() && !text.equals("gzip")) {
      compression.error("invalid compression method", "write \"gzip\", or remove the key");
    }
    return text;
  }

  private @Nullable String hash(Setting hash) {
    String text = hash.text();
    if (text == null
        || text.matches("sha512-.{128}")
        || (spec > 0 && text.matches("sha256-.{64}"))) {
      return text;
    }
    boolean known = text.startsWith("sha512-") || (spec > 0 && text.startsWith("sha256-"));
    hash.error(
        known
            ? "incorrect size for hash sum"
            : text.contains("-") ? "unrecognized hash function" : "malformed hash specifier",
        "write sha512- and 128 hex digits or, from config version 3.1.0, sha256- and 64");
    return null;
  }

  private static Map<String, @Nullable String> headers(
      Setting list, Setting given, @Nullable GoUrl source) {
    Map<String, @Nullable String> headers = new LinkedHashMap<>();
    Set<Object> seen = new HashSet<>();
    for (Setting header : list.items()) {
      String name = header.get("name").textOr("");
      if (name.isEmpty()) {
        header.error("HTTP header name can't be empty", "give it a name");
      }
      requireNew(seen, name, header);
      String value = header.get("value").text();
      if ("".equals(value)) {
        header
            .get("value")
            .error(
                "an HTTP header's value can't be empty", "give it a value, or remove the header");
      }
      headers.put(name, value);
    }
    if (!headers.isEmpty() && given.textOr("").isEmpty()) {
      list.error("HTTP headers need a source beside them", "add the source, or remove them");
    } else if (!headers.isEmpty() && source != null && !source.isHttp()) {
      list.error(
          "cannot use HTTP headers with this source scheme",
          "remove them, or use an http or https source");
    }
    return headers;
  }
}
