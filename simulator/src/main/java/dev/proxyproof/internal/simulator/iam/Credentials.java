package dev.proxyproof.internal.simulator.iam;

import java.time.Instant;

/** Temporary AWS credentials. */
public record Credentials(
    String accessKeyId, String secretAccessKey, String sessionToken, Instant expiration) {}
