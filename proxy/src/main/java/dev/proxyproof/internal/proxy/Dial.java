package dev.proxyproof.internal.proxy;

import dev.proxyproof.internal.net.Endpoint;
import java.util.List;

/**
 * What a client dialled directly.
 *
 * @param target the name behind the address, or the address itself
 * @param stack the calling frames, where the placement has them
 */
public record Dial(Endpoint target, String address, List<String> stack) {}
