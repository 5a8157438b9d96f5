package dev.proxyproof.internal.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.net.HostPattern;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioFileTest {
  @TempDir Path dir;

  private ScenarioFile read(String text) throws IOException {
    return ScenarioFile.read(Files.writeString(dir.resolve("s.yaml"), text));
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of("version: 1\nnetwrok: {}", 2, "did you mean 'network'?"),
        Arguments.of("network:\n  dns: all\n  direct: blokced", 3, "did you mean 'blocked'?"),
        Arguments.of("version: 2", 1, "reads version 1"),
        Arguments.of("proxy:\n  address: http://proxy.test:8080", 2, "no scheme"),
        Arguments.of("proxy:\n  address: localhost:3128", 2, "own machine"),
        Arguments.of("proxy:\n  socks: true\n  address: proxy.test:1080", 3, "socks: only"),
        Arguments.of("proxy:\n  intercept: {certificates: slopy}", 2, "did you mean 'sloppy'?"),
        Arguments.of(
            "proxy:\n  intercept:\n    ca: {certificate: gone.pem, key: k}", 3, "no such file"),
        Arguments.of("proxy:\n  blockPage: {status: 407}", 2, "asks for a login"),
        Arguments.of("proxy:\n  pac: {file: gone.pac}", 2, "gone.pac"),
        Arguments.of("run:\n  proxyEnv: pac", 2, "set proxy.pac: true"),
        Arguments.of("run:\n  env: {A: '${proxy.socksUrl}'}", 2, "set proxy.socks: true"),
        Arguments.of("proxy: off", 1, "write 'none'"),
        Arguments.of("proxy:\n  connectPorts: [443, https]", 2, "expected a whole number"),
        Arguments.of("proxy:\n  auth: {user: ci}", 2, "'password' is missing"),
        Arguments.of("proxy:\n  allow:\n    - a.test\n    - .b.test", 4, "write \"*.b.test\""),
        Arguments.of("expect:\n  - host: *.a.test\n    route: proxy", 2, "quotes"),
        Arguments.of("expect: []\nexpect: []", 2, "already given on line 1"),
        Arguments.of("run:\n\ttimeout: 1s", 2, "spaces only"),
        Arguments.of("run:\n  timeout: soon", 2, "like 500ms"),
        Arguments.of("run:\n  env: {A: '${proxy.ulr}'}", 2, "did you mean 'proxy.url'?"),
        Arguments.of("faults:\n  - {reset: true, hang: true}", 2, "exactly one of"),
        Arguments.of("web:\n  a.test:\n    index.html: hi", 3, "write '/index.html'"),
        Arguments.of("web:\n  a.test:\n    /a: {file: gone.txt}", 3, "gone.txt"),
        Arguments.of("web:\n  a.test:\n    /a: {headers: {X: \"a\\nb\"}}", 3, "one line"),
        Arguments.of(
            "cases:\n  one: {}\n  two:\n    run: {proxyEvn: false}", 4, "did you mean 'proxyEnv'?"),
        Arguments.of("cases:\n  ../up: {}", 2, "name a case"),
        Arguments.of("{}\n---\nversion: 1", 3, "second document"),
        Arguments.of("- a", 1, "found a list"),
        Arguments.of("a: " + "[".repeat(100) + "]".repeat(100), 1, "limit of 64"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("mistakes")
  void aMistakeIsNamedWithItsLine(String text, int line, String advice) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith(dir.resolve("s.yaml") + ":" + line + ": ")
        .hasMessageContaining(advice);
  }

  @Test
  void aliasesCannotBlowUp() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThatThrownBy(() -> read(bomb.toString())).hasMessageContaining("counting aliases");
  }

  @Test
  void casesMergeMapsAndReplaceListsAndContent() throws IOException {
    Files.writeString(dir.resolve("other.txt"), "x");
    ScenarioFile file =
        read(
            """
            proxy: {deny: [a.test], intercept: true}
            web: {a.test: {/a: {text: base, status: 201}}}
            cases:
              same:
              changed:
                proxy: {deny: [b.test]}
                web: {a.test: {/a: {file: other.txt}}}
              without: {proxy: none}
            """);

    Scenario changed = file.select("changed").scenario();
    CannedReply page = changed.web().get("a.test").pages().get("/a").reply();
    assertThat(file.cases())
        .extracting(Definition::caseName)
        .containsExactly("same", "changed", "without");
    assertThat(changed.proxy().deny()).containsExactly(HostPattern.parse("b.test"));
    assertThat(changed.proxy().intercept().enabled()).isTrue();
    assertThat(page.status()).isEqualTo(201);
    assertThat(page.content().file()).isEqualTo(dir.resolve("other.txt"));
    assertThat(file.select("without").scenario().proxy().enabled()).isFalse();
    assertThatThrownBy(() -> file.select("chagned"))
        .hasMessageContaining("did you mean 'changed'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileAsEditorsSaveItReadsLikeACleanOne(String charset) throws IOException {
    Scenario clean =
        read("network:\n  direct: open\nproxy: {allow: [a.test]}\n").select(null).scenario();
    for (String text :
        List.of(
            "---\r\nnetwork:  \r\n  direct: Open \r\n\r\nproxy: {allow: ' A.test '}\r\n---\r\n",
            "{\r\n\t\"network\": {\"direct\": \"open\"},\r\n\t\"proxy\": {\"allow\": [\"a.test\"]}\r\n}")) {
      Path file = Files.write(dir.resolve("saved"), ("\uFEFF" + text).getBytes(charset));
      assertThat(ScenarioFile.read(file).select(null).scenario()).isEqualTo(clean);
    }
  }

  @Test
  void aTemplatesMistakeIsNamedWithTheTemplatesLine() throws IOException {
    Files.writeString(dir.resolve("stub.ign"), "$${fine}\n${ca.dataURL}");

    assertThatThrownBy(() -> read("cloud: {userData: {template: stub.ign}}"))
        .hasMessageContaining("stub.ign:2: ")
        .hasMessageContaining("did you mean 'ca.dataUrl'?");
  }

  @Test
  void aShellVariableIsToldHowToStayOne() {
    assertThatThrownBy(() -> read("run: {command: [sh, -c, 'ls ${HOME:-/}']}"))
        .hasMessageEndingWith("to leave a variable to the shell, write $${HOME:-/}");
  }

  @Test
  void placeholdersExpandOnce() {
    assertThat(Placeholders.expand("$${workdir} ${workdir} $HOME", name -> "${ca.file}\\"))
        .isEqualTo("${workdir} ${ca.file}\\ $HOME");
  }

  @ParameterizedTest
  @CsvSource({"true, TRUE", "Yes, TRUE", "off, FALSE", "variables, VARIABLES", "Upper, UPPER"})
  void proxyEnvIsAFlagOrAWord(String written, RunSettings.ProxyEnv meant) throws IOException {
    assertThat(read("run: {proxyEnv: " + written + "}").select(null).scenario().run().proxyEnv())
        .isEqualTo(meant);
  }
}
