package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.config.Key;
import java.util.Map;

public record S3Settings(@Key("Buckets by name.") Map<String, Object> buckets) {}
