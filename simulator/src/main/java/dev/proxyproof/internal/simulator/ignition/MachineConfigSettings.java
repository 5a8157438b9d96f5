package dev.proxyproof.internal.simulator.ignition;

import dev.proxyproof.internal.config.Key;
import org.jspecify.annotations.Nullable;

public record MachineConfigSettings(@Key("The host that serves.") @Nullable String host) {}
