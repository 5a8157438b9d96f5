package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.MeasuredTable;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real tools and libraries do what {@code docs/reference/clients.md} says. */
@Tag("slow")
@Timeout(900)
class MeasuredToolsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "apt, apt",
    "dnf, dnf",
    "pip, pip",
    "npm, npm",
    "gRPC, grpc",
    "fabric8, fabric8",
    "AWS SDK Java, aws-sdk",
    "gRPC Java, properties grpc-java",
    "Maven, properties maven"
  })
  void aToolDoesWhatItsColumnSays(String column, String tool) throws Exception {
    Needs.sealed();
    Command.Result result =
        Command.proxyproof("probe", "--timeout", "2m", "--out", "out", "--", "env")
            .and("CLASSPATH=" + System.getProperty("java.class.path"), "sh", Staged.FETCH_WITH)
            .and((Object[]) tool.split(" "))
            .and("{url}")
            .in(dir)
            .run();
    assertThat(result.exit()).as(result.err()).isZero();
    MeasuredTable table = MeasuredTable.read();
    List<String> measured = new ArrayList<>();
    List<String> stated = new ArrayList<>();
    for (JsonNode each :
        new ObjectMapper().readTree(dir.resolve("out/probe.json").toFile()).path("results")) {
      String trial = each.path("trial").asText();
      String note = each.has("note") ? " (" + each.path("note").asText() + ")" : "";
      measured.add(trial + ": " + each.path("route").asText() + note);
      stated.add(trial + ": " + table.cell(column, trial, each.path("url").asText()));
    }
    assertThat(measured).isNotEmpty().isEqualTo(stated);
  }

  /** One build tries every list, as Gradle starts too slowly for a probe. */
  @Test
  void gradleTakesThePropertiesAsTheJdkDoes() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            network: {direct: open}
            run:
              exit: any
              timeout: 5m
              env: {GRADLE: "%s"}
              command: [sh, "%s", gradle, "http://last.test/", -I, "${workdir}/lists.gradle"]
              files:
                lists.gradle: |
                  rootProject { project ->
                    ['http://a.corp.test', 'https://a.corp.test', 'http://10.1.2.3'].each { server ->
                      [exact: 'x|a.corp.test|10.1.2.3', bare: 'corp.test', dot: '.corp.test', star: '*.corp.test|10.*',
                       all: 'x|*', cidr: '10.0.0.0/8'].each { name, list ->
                        System.setProperty('http.nonProxyHosts', list)
                        def scope = project.newDetachedResolver()
                        scope.repositories.maven { url = server + '/' + name; allowInsecureProtocol = true }
                        scope.configurations.detachedConfiguration(project.dependencies.create('g:lib:1')).resolvedConfiguration.hasError()
                      }
                    }
                  }
            """
                .formatted(Needs.tool("gradle/bin/gradle"), Staged.FETCH_WITH));
    List<String> routes =
        run.attempts().stream()
            .filter(each -> each.has("path") && !each.path("host").asText().equals("last.test"))
            .map(
                each ->
                    each.path("path").asText().split("/", -1)[1]
                        + " "
                        + each.path("route").asText())
            .toList();
    assertThat(routes)
        .as(run.err())
        .hasSize(18)
        .containsOnly(
            "exact direct", "bare proxy", "dot proxy", "star direct", "all direct", "cidr proxy");
  }
}
