package dev.proxyproof.internal.workload.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackedScenarioTest {
  @TempDir Path dir;

  @Test
  void everyNamedFileTravelsAndNothingElseChanges() throws IOException {
    Needs.that(
        "UTF-8".equals(System.getProperty("sun.jnu.encoding")),
        "file names are not UTF-8; set LANG=C.UTF-8");
    Path home = Files.createDirectories(dir.resolve("home/deep"));
    Files.writeString(dir.resolve("home/data"), "above");
    Files.writeString(home.resolve("data"), "beside");
    Files.writeString(home.resolve("stub é.ign"), "${proxy.url}");
    Files.writeString(home.resolve("install-config.yaml"), "apiVersion: v1");
    Files.setPosixFilePermissions(
        home.resolve("data"), PosixFilePermissions.fromString("rwx------"));
    Path file =
        Files.writeString(
            home.resolve("scenario.yaml"),
            """
            installConfig: install-config.yaml
            proxy: {auth: {user: 1.10, password: 007}}
            cloud: {userData: {template: stub é.ign}}
            s3: {buckets: {infra: {objects: {a: {file: ../data}, b: data}}}}
            run: {command: [id], files: {agent: {file: data}}, env: {file: data}}
            """);
    Node fromCode =
        Node.of(
            Map.of("web", Map.of("a.test", Map.of("/", Map.of("file", dir.resolve("home/data"))))),
            SourceLocation.named("code"));

    try (PackedScenario packed =
        PackedScenario.of(ScenarioFile.read(file).select(null).with(fromCode))) {
      Files.move(dir.resolve("home"), dir.resolve("gone"));
      Path document = packed.folder().resolve(PackedScenario.DOCUMENT);
      Scenario arrived = ScenarioFile.read(document).select(null).scenario();

      assertThat(arrived.proxy().auth().userinfo()).isEqualTo("1.10:007");
      assertThat(arrived.run().env()).isEqualTo(Map.of("file", "data"));
      assertThat(arrived.cloud().userData().template()).content(UTF_8).isEqualTo("${proxy.url}");
      assertThat(arrived.installConfig().content().file()).hasFileName("install-config.yaml");
      Path agent = arrived.run().files().get("agent").file();
      assertThat(agent).hasContent("beside");
      assertThat(Files.getPosixFilePermissions(agent))
          .contains(PosixFilePermission.OTHERS_READ, PosixFilePermission.OTHERS_EXECUTE);
      Node objects = Documents.read(document).closest(List.of("s3", "buckets", "infra", "objects"));
      assertThat(objects.get("b").plain()).isEqualTo("data");
      assertThat(packed.folder().resolve((String) objects.get("a").get("file").plain()))
          .hasContent("above");
    }
  }

  @Test
  void aFolderTravelsWithoutWhatItsLinksLeadOutTo() throws IOException {
    Path site = Files.createDirectories(dir.resolve("site/empty")).getParent();
    Files.writeString(
        site.resolve("recording.json"), "{\"v\": 1, \"complete\": true, \"exchanges\": []}");
    Files.writeString(site.resolve("page"), "inside");
    Files.createSymbolicLink(site.resolve("latest"), Path.of("page"));
    Files.createSymbolicLink(site.resolve("out"), Files.writeString(dir.resolve("secret"), "no"));
    Path file = Files.writeString(dir.resolve("scenario.yaml"), "replay: site");

    try (PackedScenario packed = PackedScenario.of(ScenarioFile.read(file).select(null))) {
      Path copy = packed.folder().resolve("0/site");
      assertThat(copy.toFile().list())
          .containsExactlyInAnyOrder("empty", "recording.json", "page", "latest");
      assertThat(copy.resolve("latest")).hasContent("inside");
      assertThat(Files.getPosixFilePermissions(copy.resolve("empty")))
          .contains(PosixFilePermission.OTHERS_READ, PosixFilePermission.OTHERS_EXECUTE);
    }
  }

  @Test
  void keysForARunningLabCarryTheirFilesContent() throws IOException {
    Path file = Files.writeString(dir.resolve("data"), "${proxy.url}");
    Map<String, Object> pages = Map.of("/a", Map.of("file", file), "/b", Map.of("template", file));
    Node keys =
        Node.of(
            Map.of("web", Map.of("a.test", pages), "run", Map.of("env", Map.of("file", "data"))),
            SourceLocation.named("code"));

    assertThat(Json.write(PackedScenario.inlined(keys, Definition.empty().with(keys))))
        .contains(
            "\"/a\":{\"base64\":\"JHtwcm94eS51cmx9\"}",
            "\"/b\":{\"templateText\":\"${proxy.url}\"}",
            "\"env\":{\"file\":\"data\"}");
  }
}
