package dev.proxyproof.acceptance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;

/** The engine that {@code .ci/docker start} runs, and the images in it. */
final class Docker {
  /** Has curl, dig, BusyBox and the real Ignition, and knows nothing of the lab. */
  static final String CLIENTS = "proxyproof-test/clients";

  /** This JVM's address, as containers see it. */
  static final String BRIDGE = "172.17.0.1";

  private static final String LAB = "proxyproof-test/lab";
  private static Command.Result build;

  private Docker() {}

  static void require() {
    Needs.that(
        System.getenv("PROXYPROOF_TEST_NETNS") != null && System.getenv("DOCKER_HOST") != null,
        "there is no sealed Docker engine; run .ci/docker start, and source .tools/docker/env");
    Needs.sealed();
  }

  /** The root Dockerfile's image, built from the sources on first use. */
  static synchronized String labImage() throws Exception {
    require();
    if (build == null) {
      build =
          Command.of("docker", "build", "--force-rm", "--tag", LAB, Needs.root())
              .and("--build-arg", "BUILD_IMAGE=proxyproof-test/jdk")
              .and("--build-arg", "RUNTIME_IMAGE=proxyproof-test/runtime")
              .run();
    }
    assertThat(build.exit()).as(build.out() + build.err()).isZero();
    return LAB;
  }

  /** Runs {@code docker}, which must succeed, and gives its output. */
  static String run(Object... words) throws Exception {
    return Command.of("docker").and(words).output().strip();
  }
}
