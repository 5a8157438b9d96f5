package dev.proxyproof.internal.simulator.ironic;

import dev.proxyproof.internal.config.Key;
import org.jspecify.annotations.Nullable;

public record IronicSettings(@Key("The host that serves.") @Nullable String host) {}
