package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.config.Key;
import dev.proxyproof.internal.config.Shorthand;
import org.jspecify.annotations.Nullable;

@Shorthand(key = "version")
public record IgnitionRun(@Key("The Ignition release to behave as.") @Nullable String version) {}
