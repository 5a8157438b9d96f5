package dev.proxyproof.benchmark.hosts;

import dev.proxyproof.Lab;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An embedded lab. A third argument gives it a public object in S3. */
public final class LabHost extends Host {
  private final boolean withObject;
  private @Nullable Lab lab;

  private LabHost(boolean withObject) {
    this.withObject = withObject;
  }

  public static void main(String[] arguments) throws IOException {
    new LabHost(arguments.length > 2).run(arguments);
  }

  @Override
  int start(int port) {
    Lab.Builder builder = Lab.builder().set("proxy.upstream", List.of("127.0.0.1"));
    if (withObject) {
      Map<String, Object> objects = Map.of("small", Map.of("text", "x".repeat(1024)));
      builder.set("s3.buckets.infra", Map.of("public", true, "objects", objects));
    }
    lab = builder.start();
    return lab.proxyUri().getPort();
  }

  @Override
  void stop() {
    Objects.requireNonNull(lab).close();
  }
}
