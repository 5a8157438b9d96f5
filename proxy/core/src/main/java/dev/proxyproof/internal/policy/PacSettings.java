package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.net.Endpoint;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code proxy.pac}. */
@Shorthand(key = "enabled")
public record PacSettings(
    @Key(value = "Whether the network has a PAC file.", otherwise = "true") boolean enabled,
    @Key(value = "A file of your own, in place of the one that the lab writes.", inline = true)
        @Nullable Content content) {
  /** Where WPAD clients look. */
  public static final Endpoint WPAD = new Endpoint("wpad", 80);

  public static final String WPAD_PATH = "/wpad.dat";
  public static final String PROXY_PATH = "/proxy.pac";

  /** Whether a request for this path gets the file. */
  public boolean isAt(@Nullable String path) {
    return enabled && (WPAD_PATH.equals(path) || PROXY_PATH.equals(path));
  }
}
