package dev.proxyproof.internal.embed;

import dev.proxyproof.Lab;
import dev.proxyproof.Recording;
import dev.proxyproof.S3Objects;
import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.scenario.Definition;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets our other modules past the public types, whose signatures may not show internal ones. */
public final class ApiAccess {
  private static volatile @Nullable Provider provider;

  /** Implemented in the public package. */
  public interface Provider {
    ScenarioLayers layers(Lab.Builder builder);

    ScenarioLayers changes(Consumer<Lab.Builder> changes);

    Recording recording(Snapshot snapshot, Runnable onSilence);

    S3Objects s3(StoredObjects objects, BinaryOperator<String> presign);
  }

  private ApiAccess() {}

  public static void provide(Provider value) {
    provider = value;
  }

  /** What a builder holds; its {@code source()} is the document. */
  public static Definition definition(Lab.Builder builder) {
    return withoutHandlers(provider().layers(builder)).definition();
  }

  /** What an {@code update(...)} sets. */
  public static ScenarioLayers changes(Consumer<Lab.Builder> changes) {
    return withoutHandlers(provider().changes(changes));
  }

  /** The action runs when the test asserts that nothing is contacted. */
  public static Recording recording(Snapshot snapshot, Runnable onSilence) {
    return provider().recording(snapshot, onSilence);
  }

  /** The function signs a URL for a bucket and a key. */
  public static S3Objects s3(StoredObjects objects, BinaryOperator<String> presign) {
    return provider().s3(objects, presign);
  }

  private static ScenarioLayers withoutHandlers(ScenarioLayers layers) {
    if (!layers.handlers().isEmpty()) {
      throw new BadInput(
          "handle(...) runs in this JVM, so a lab in a container cannot use it; use page(...) or forward(...)");
    }
    return layers;
  }

  private static Provider provider() {
    try {
      java.lang.invoke.MethodHandles.lookup().ensureInitialized(Lab.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Lab is public", e);
    }
    return Objects.requireNonNull(provider);
  }
}
