package dev.proxyproof.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.ManualPage;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README and the pages behind it: their links lead somewhere, and their examples work. */
class ReadmeTest {
  private static final Path README = Needs.root().resolve("README.md");

  @TempDir Path dir;

  @Test
  void theExcerptIsWhatABypassPrints() throws Exception {
    Needs.sealed();
    Needs.program("curl");
    assertThat(blocks(README, "sh").get(0))
        .contains("./proxyproof run -- curl --noproxy '*' https://example.com/\n");

    Command.Result result =
        Command.proxyproof("run", "--", "curl", "--noproxy", "*", "https://example.com/").run();

    assertThat(result.exit()).isEqualTo(1);
    // A slow run prints its fetches as they happen, without the table's head.
    assertThat(result.err()).contains(blocks(README, "text").get(0).lines().skip(1).toList());
  }

  @Test
  void theScenarioGoesAsItSays() throws Exception {
    Needs.program("curl");

    Run run = Run.of(dir, ManualPage.named("reference/scenario").block("yaml"));

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.inCase("fixed").errors()).isEmpty();
    assertThat(run.inCase("metadata-proxied").errors())
        .containsExactly("proxied-metadata 169.254.169.254");
    assertThat(run.inCase("fixed").folder().toFile().list())
        .contains("journal.jsonl", "junit.xml", "access.log", "report.html");
  }

  @Test
  void theJavaBlockIsTheExamplesClass() throws IOException {
    String source =
        Files.readString(
            Needs.root().resolve("examples/junit/src/test/java/com/example/BootstrapperTest.java"));

    assertThat(blocks(README, "java"))
        .containsExactly(source.substring(source.indexOf("@ProxyLab")));
  }

  @Test
  void everyScenarioOfTheManualBinds() throws Exception {

    makeWhatTheManualNames();
    Files.writeString(
        dir.resolve("install-config.yaml"),
        ManualPage.named("guide/openshift").block("yaml install-config").replace("*.", "."));
    List<String> names = new ArrayList<>();
    for (Path page : pages()) {
      for (String block : blocks(page, "yaml")) {
        if (!block.startsWith("apiVersion:")
            && !block.lines().allMatch(line -> line.startsWith("#"))) {
          String name = page.getFileName() + "-" + names.size() + ".yaml";
          Files.writeString(dir.resolve(name), block);
          names.add(name);
        }
      }
    }

    Command.Result result = Command.proxyproof("check").and(names.toArray()).in(dir).run();

    assertThat(result.exit()).as(result.out() + result.err()).isZero();
    assertThat(result.out().lines().filter(line -> line.matches("OK .*\\(scenario\\).*")))
        .hasSizeGreaterThan(10)
        .hasSameSizeAs(names);
  }

  @Test
  void everyRelativeLinkResolves() throws IOException {
    List<String> whole = new ArrayList<>();
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (String link :
          groups("]\\((?!\\w+:)([^)\\s]+)[^)]*\\)", prose(page).replaceAll("`[^`\n]*`", ""))) {
        (resolves(page, link) ? whole : broken).add(Needs.root().relativize(page) + " -> " + link);
      }
    }

    assertThat(broken).isEmpty();
    assertThat(whole).contains("README.md -> docs/reference/proxy.md#real-upstreams");
  }

  /** The files and folders that a reader of the manual would have beside the scenario. */
  private void makeWhatTheManualNames() throws Exception {
    List.of("git", "openssl", "skopeo").forEach(Needs::program);
    Files.write(dir.resolve("node.qcow2"), new byte[512]);
    Files.writeString(dir.resolve("stub.ign"), "{\"ignition\": {\"version\": \"3.2.0\"}}");
    String script =
        """
        mkdir site
        git init -q --bare lib.git
        cp -r "$RECORDING" recording
        tar -cf layer.tar site
        for name in agent alpine; do skopeo copy -q tarball:layer.tar oci:$name-oci:1.0; done
        openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=corp -keyout corp-ca.key -out corp-ca.pem
        """;
    Path recording = Needs.root().resolve("simulator/src/test/resources/recordings/v1");
    Command.of("sh", "-ec", script).env("RECORDING", recording.toString()).in(dir).output();
  }

  private static boolean resolves(Path page, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** As GitHub makes them from headings. */
  private static List<String> anchors(Path page) throws IOException {
    return groups("(?m)^#+ (.*)", prose(page)).stream()
        .map(
            heading ->
                heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<Path> pages() throws IOException {
    List<Path> pages =
        new ArrayList<>(
            List.of(
                README,
                Needs.root().resolve("CONTRIBUTING.md"),
                Needs.root().resolve("CHANGELOG.md")));
    for (String folder : List.of("docs", "examples")) {
      try (Stream<Path> files = Files.walk(Needs.root().resolve(folder))) {
        files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
      }
    }
    return pages;
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?ms)^```.*?^```$", "");
  }

  private static List<String> blocks(Path page, String language) throws IOException {
    return new ManualPage(Files.readString(page)).blocks(language);
  }

  private static List<String> groups(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
