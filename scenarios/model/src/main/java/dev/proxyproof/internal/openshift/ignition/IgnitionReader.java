package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.check.Setting;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a config, and records what Ignition would refuse in the parts that bear on fetching. */
public final class IgnitionReader {
  private final IgnitionRelease release;
  private final int spec;
  private final ResourceReader resources;

  private IgnitionReader(IgnitionRelease release, int spec) {
    this.release = release;
    this.spec = spec;
    resources = new ResourceReader(spec);
  }

  /** Reads a config's exact bytes. Where there are errors, the result has what could be read. */
  public static IgnitionConfig read(
      byte[] bytes, SourceLocation place, IgnitionRelease release, Problems problems) {
    Node document;
    try {
      String text = TextFiles.decode(bytes, place.source());
      if (!text.isEmpty() && bytes[0] != (byte) text.charAt(0)) {
        problems.add(
            new Problem(
                place,
                true,
                "",
                "Ignition reads neither a byte order mark nor UTF-16",
                "save it as UTF-8 without a BOM"));
      }
      document = Json.parse(text, place);
    } catch (BadInput e) {
      problems.add(
          Problem.of(
              e,
              place,
              "Ignition reads only strict JSON, with no comments or trailing commas; Butane makes that from YAML"));
      return IgnitionConfig.EMPTY;
    }
    Setting root = problems.root(document);
    Setting ignition = root.get("ignition");
    Setting version = ignition.get("version");
    if (version.textOr("").matches("2\\.\\d\\.0(-experimental)?")) {
      version.error(
          "unsupported config version "
              + version.text()
              + ": this is spec 2, which only Ignition 0.x reads, as in OpenShift up to 4.5",
          "translate it to spec 3, as ign-converter does; if a Machine Config Server sent it, ask for spec 3 in the Accept header");
      return IgnitionConfig.EMPTY;
    }
    int spec = spec(version, release);
    IgnitionConfig config = new IgnitionReader(release, spec).config(root, ignition);
    Conflicts.within(config, release, spec).forEach(problems::add);
    return config;
  }

  private static int spec(Setting version, IgnitionRelease release) {
    String text = version.textOr("");
    int newest = release.newestSpec();
    if (text.matches("3\\.[0-" + newest + "]\\.0")) {
      return text.charAt(2) - '0';
    }
    if (!text.equals("3." + (newest + 1) + ".0-experimental")) {
      version.error(
          text.matches("\\d+\\.\\d+\\.\\d+(-.+)?")
              ? "unsupported config version " + text
              : "invalid config version (couldn't parse)",
          "Ignition " + release + " reads versions \"3.0.0\" to \"3." + newest + ".0\"");
    }
    return newest + 1;
  }

  private IgnitionConfig config(Setting root, Setting ignition) {
    root.knownKeys("ignition", "kernelArguments", "passwd", "storage", "systemd");
    ignition.knownKeys("version", "config", "proxy", "security", "timeouts");
    Setting references = ignition.get("config").knownKeys("merge", "replace");
    Setting timeouts = ignition.get("timeouts").knownKeys("httpResponseHeaders", "httpTotal");
    Setting tls =
        ignition.get("security").knownKeys("tls").get("tls").knownKeys("certificateAuthorities");
    IgnitionResource replace = resources.reference(references.get("replace"));
    List<IgnitionResource> merge = list(references.get("merge"), spec > 0);
    if (replace.source() != null && !merge.isEmpty()) {
      references
          .get("merge")
          .warn("it is discarded, as this config is replaced", "move it into the replacement");
    }
    return new IgnitionConfig(
        replace.source() == null ? null : replace,
        merge,
        list(tls.get("certificateAuthorities"), true),
        proxy(ignition.get("proxy")),
        timeouts.get("httpResponseHeaders").integer(),
        timeouts.get("httpTotal").integer(),
        new StorageReader(spec, resources).entries(root.get("storage")),
        StorageReader.unitFiles(root.get("systemd")));
  }

  private List<IgnitionResource> list(Setting list, boolean refusesEmpty) {
    List<IgnitionResource> found = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (Setting item : list.items()) {
      IgnitionResource resource = resources.reference(item);
      if (!item.get("source").isPresent() || (refusesEmpty && resource.isEmpty())) {
        item.error("source is required", "give it a source, or remove it");
      } else if (resource.source() != null) {
        ResourceReader.requireNew(seen, resource.url(), item);
        found.add(resource);
      }
    }
    return found;
  }

  private GoProxy proxy(Setting proxy) {
    if (spec == 0) {
      if (proxy.isPresent()) {
        proxy.warn(
            "config version 3.0.0 has no proxy section, so every fetch goes direct",
            "set ignition.version to 3.1.0 or later");
      }
      return GoProxy.NONE;
    }
    proxy.knownKeys("httpProxy", "httpsProxy", "noProxy");
    Setting http = proxy.get("httpProxy");
    if (release.fallsBackToHttpProxy()
        && http.isPresent()
        && !proxy.get("httpsProxy").isPresent()) {
      http.warn(
          "https URLs fall back to it in the upstream "
              + release
              + ", but go direct in builds with a newer Go proxy library, such as Debian 12's",
          "set httpsProxy too");
    }
    List<String> noProxy = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (Setting item : proxy.get("noProxy").items()) {
      String entry = item.textOr("");
      ResourceReader.requireNew(seen, entry, item);
      noProxy.add(entry);
    }
    return new GoProxy(proxyUrl(http), proxyUrl(proxy.get("httpsProxy")), noProxy);
  }

  private static @Nullable String proxyUrl(Setting setting) {
    String text = setting.text();
    GoUrl url = text == null ? null : GoUrl.read(text);
    if (text != null && (url == null || !url.isHttp())) {
      setting.error(
          "proxies must be http(s) URLs",
          ResourceReader.urlRemedy(
              text,
              "write http://HOST:PORT, with any user and password percent-encoded, or remove the key"));
      return null;
    }
    return text;
  }
}
