package dev.proxyproof.internal.simulator.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Endpoint;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One host under a scenario's {@code registry}. */
public record RegistrySettings(
    @Key(value = "Repositories by name, such as acme/agent.", required = true)
        Map<String, Image> images,
    @Key(
            "The host that clients must get a token from. It may be the registry's own. Docker Hub has its real one.")
        @Nullable String tokenHost,
    @Key("The host that clients are redirected to for layers. Docker Hub has its real one.")
        @Nullable String blobHost,
    @Key("A login that every pull needs.") @Nullable RegistryLogin auth) {

  /** The distribution specification's grammar. */
  private static final String NAME = "[a-z0-9]++((\\.|__?|-++|/)[a-z0-9]++)*+";

  @Shorthand(key = "layout")
  public record Image(
      @Key(value = "A folder that holds an OCI image layout.", required = true) Path layout) {
    public Image {
      OciLayout.read(layout);
    }
  }

  public record RegistryLogin(
      @Key(value = "The user name.", required = true) String user,
      @Key(value = "The password.", required = true) String password) {
    public RegistryLogin {
      if (user.isEmpty() || user.contains(":")) {
        throw BadInput.under("user", "a registry's user name is not empty and has no colon");
      }
    }

    boolean isGivenIn(Request request) {
      String pair = Digests.base64((user + ":" + password).getBytes(UTF_8));
      return Digests.same(pair, RegistryTokens.credentials(request, "Basic"));
    }

    @Override
    public String toString() {
      return user + ":***";
    }
  }

  public RegistrySettings {
    for (String name : images.keySet()) {
      if (!name.matches(NAME)) {
        throw BadInput.under(
            List.of("images", name),
            "a repository's name is lower-case words between slashes, like acme/agent; its tags"
                + " come from the layout");
      }
    }
    checkHost(List.of("tokenHost"), tokenHost);
    checkHost(List.of("blobHost"), blobHost);
  }

  /** Rejects the keys of a scenario's {@code registry} that are no hosts, or are one host twice. */
  public static void check(Map<String, RegistrySettings> registries) {
    Map<String, String> seen = new HashMap<>();
    registries.forEach(
        (host, settings) -> {
          List<String> keys = List.of("registry", host);
          checkHost(keys, host);
          String earlier = seen.put(DockerHub.canonical(Registry.address(host)).toString(), host);
          if (earlier != null) {
            throw BadInput.under(keys, "this is the same registry as " + earlier + "; keep one");
          }
          for (String name : settings.images().keySet()) {
            String full = DockerHub.repository(Registry.address(host), name);
            if (!full.equals(name) && settings.images().containsKey(full)) {
              throw BadInput.under(
                  List.of("registry", host, "images", name),
                  "on Docker Hub this is the same repository as " + full + "; keep one");
            }
          }
        });
  }

  private static void checkHost(List<String> keys, @Nullable String host) {
    if (host != null && Endpoint.parse(host.strip(), Registry.USUAL_PORT) == null) {
      throw BadInput.under(
          keys, "write one host, with an optional :port, and no scheme, path or wildcard");
    }
  }
}
