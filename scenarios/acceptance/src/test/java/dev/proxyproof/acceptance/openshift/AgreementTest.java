package dev.proxyproof.acceptance.openshift;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * Runs every case of {@code chains.yaml} twice: with the built-in stage, and with Ignition 2.14.
 */
class AgreementTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * The files stage gives files to root, hence the user namespace, and ends by labelling them for
   * SELinux.
   */
  private static final String BOTH_STAGES =
      """
      set -e
      mkdir -p root/etc/selinux bin
      echo SELINUXTYPE=none >root/etc/selinux/config
      ln -s /bin/true bin/setfiles
      export PATH="$PWD/bin:$PATH"
      for stage in fetch files; do
        unshare -Ur "$IGNITION" -platform "$PLATFORM" -stage $stage -root "$PWD/root" -log-to-stdout \
          -config-cache cache.json -state-file state -neednet neednet
        grep -q '"files"' cache.json || break
      done
      """;

  /** Debian links a newer proxy library than the one that upstream's 2.14 carries. */
  private static final String BUILD_DEPENDENT = "only httpProxy";

  @TempDir Path dir;

  @Test
  @Timeout(240)
  void theBuiltInStageAgreesOnHostsRoutesAndResult() throws Exception {
    Path ignition =
        Needs.tool("ignition/usr/lib/dracut/modules.d/30ignition/ignition").toRealPath();
    ObjectNode scenario = chains();
    ObjectNode cases = (ObjectNode) scenario.get("cases");
    List<String> names = new ArrayList<>();
    cases.fieldNames().forEachRemaining(names::add);
    for (String name : names) {
      ObjectNode real = cases.get(name).deepCopy();
      ObjectNode run = real.withObjectProperty("run");
      run.putArray("command").add("sh").add("stages.sh");
      run.putObject("files").put("stages.sh", BOTH_STAGES);
      run.putObject("env")
          .put("IGNITION", ignition.toString())
          .put("PLATFORM", real.at("/cloud/provider").asText("openstack"));
      cases.set("real " + name, real);
      cases.withObjectProperty(name).withObjectProperty("run").put("ignition", "2.14");
    }

    Run run = Run.of(dir, scenario.toString());

    assertThat(run.exit()).as(run.err()).isLessThan(2);
    assertThat(names.remove(BUILD_DEPENDENT)).isTrue();
    assertThat(observed(run, BUILD_DEPENDENT)).contains("proxy GET a.test 443 /leaf 200");
    assertThat(observed(run, "real " + BUILD_DEPENDENT))
        .contains("direct GET a.test 443 /leaf 200");
    assertThat(run.err()).contains("such as Debian 12's");

    assertThat(names).hasSizeGreaterThanOrEqualTo(25);
    SoftAssertions.assertSoftly(
        softly -> {
          for (String name : names) {
            Set<String> real = observed(run, "real " + name);
            softly.assertThat(observed(run, name)).as(name).isEqualTo(real);
            softly.assertThat(real).as(name).contains(name.endsWith("fails") ? "exit 1" : "exit 0");
          }
        });
  }

  /**
   * Each distinct attempt with its answer, and the exit status. The number of retries may differ.
   */
  private static Set<String> observed(Run run, String name) {
    Set<String> seen = new TreeSet<>();
    try {
      for (JsonNode entry : run.inCase(name).journal()) {
        if (entry.has("route")) {
          seen.add(
              Stream.of("route", "method", "host", "port", "path", "status")
                  .map(field -> entry.path(field).asText("-"))
                  .collect(Collectors.joining(" ")));
        } else if (entry.path("kind").asText().equals("end")) {
          seen.add("exit " + entry.path("exit"));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Google's client probes the metadata service in ways that the stage does not copy.
    if (name.contains("gs URL")) {
      seen.removeIf(line -> line.matches("direct \\S+ 169\\.254\\.169\\.254 .*"));
    }
    return seen;
  }

  private static ObjectNode chains() throws IOException {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(200);
    Object document =
        new Yaml(options)
            .load(Files.readString(Path.of("src/test/resources/openshift/chains.yaml")));
    ObjectNode scenario = JSON.valueToTree(document);
    for (JsonNode parent : scenario.findParents("ign")) {
      ObjectNode config = (ObjectNode) ((ObjectNode) parent).remove("ign");
      config.withObjectProperty("ignition").putIfAbsent("version", JSON.valueToTree("3.2.0"));
      ((ObjectNode) parent).put("templateText", config.toString());
    }
    return scenario;
  }
}
