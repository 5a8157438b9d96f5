package dev.proxyproof.acceptance.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("docker")
@Timeout(300)
class RunImageTest {
  @TempDir Path dir;

  @BeforeAll
  static void engine() {
    Docker.require();
  }

  @AfterEach
  void noContainerIsLeft() throws Exception {
    assertThat(Docker.run("ps", "--all", "--quiet", "--filter=label=dev.proxyproof.run")).isEmpty();
  }

  @Test
  void aShippedConfigFindsTheProxyItsSocksPortAndItsPacFile() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            proxy: {address: "proxy.corp.example:8080", socks: true, pac: true}
            web: {"*.test": {/: hello}}
            run:
              image: proxyproof-test/clients
              command:
                - sh
                - -ec
                - |
                  curl -fsS https://told.test/
                  curl -fsS -x socks5h://proxy.corp.example https://socks.test/
                  curl -fsS --noproxy '*' http://wpad/wpad.dat
            expect: [{host: [told.test, socks.test], route: proxy}]
            """);

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).contains("PROXY proxy.corp.example:8080");
  }

  @Test
  void eachCaseGetsItsVerdictFromAnImageThatIsLeftAsItIs() throws Exception {
    Files.createDirectory(dir.resolve("image"));
    Files.writeString(
        dir.resolve("image/Dockerfile"),
        """
        FROM proxyproof-test/clients
        ENV https_proxy=http://baked.test:1 JAVA_TOOL_OPTIONS=-Xmx7m GONE=baked
        USER 1000
        """);
    Docker.run("build", "--tag", "proxyproof-test/agent", dir.resolve("image"));
    Files.writeString(dir.resolve("release.txt"), "1.4.2\n");

    Run run =
        Run.of(
            dir,
            """
            network: {direct: open}
            proxy: {auth: {user: ci, password: 007}, intercept: true}
            web: {mirror.corp.test: {/release.txt: {file: release.txt}}}
            run:
              image: proxyproof-test/agent
              command: ["${workdir}/agent"]
              unset: [GONE]
              files:
                agent: |
                  #!/bin/sh -e
                  curl -fsS https://mirror.corp.test/release.txt -o ${workdir}/got
                  cat ${workdir}/got
                  echo "$${GONE-unset} $${JAVA_TOOL_OPTIONS%% *} $${https_proxy-none}"
                  cat ${ca.file} >&2
                  exit $STATUS
            expect: [{host: mirror.corp.test, route: proxy}]
            cases:
              fixed: {run: {env: {STATUS: 0}}}
              broken: {run: {proxyEnv: false, env: {STATUS: 7}}}
              site:
                run:
                  proxyEnv: upper
                  trust: system
                  command:
                    - sh
                    - -c
                    - . /proxyproof/proxyproof.env && ! env | grep -e trust- -e ^https_proxy && curl -fsS https://mirror.corp.test/release.txt >&2
              stuck:
                run:
                  command: [sh, -c, "curl -s https://mirror.corp.test/release.txt >&2; sleep 300"]
                  until: expectations
            """);

    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.out().lines())
        .containsExactly(
            "1.4.2",
            "unset -Xmx7m http://ci:007@proxy.lab.test:3128",
            "1.4.2",
            "unset -Xmx7m none");
    Run fixed = run.inCase("fixed");
    assertThat(fixed.verdict().path("passed").asBoolean()).isTrue();
    assertThat(fixed.journal().get(0).path("placement").asText()).isEqualTo("container");
    assertThat(run.err()).contains(Files.readAllLines(fixed.folder().resolve("ca.pem")).get(4));
    assertThat(run.inCase("broken").errors())
        .containsExactlyInAnyOrder("bypass mirror.corp.test", "workload-failed");
    assertThat(run.inCase("stuck").errors()).isEmpty();
    assertThat(run.inCase("site").errors()).isEmpty();
  }

  @Test
  void theProxysPasswordIsOnNoCommandLineAndStillArrives() throws Exception {
    Path spy = Files.createDirectory(dir.resolve("bin")).resolve("docker");
    Files.writeString(
        spy, "#!/bin/sh\necho \"$*\" >>\"$0.log\"\nPATH=${PATH#*:} exec docker \"$@\"\n");
    assertThat(spy.toFile().setExecutable(true)).isTrue();
    Files.writeString(
        dir.resolve("config.json"),
        "{\"proxies\": {\"default\": {\"httpsProxy\": \"http://own.test:1\"}}}");
    Files.writeString(
        dir.resolve("scenario.yaml"),
        """
        proxy: {auth: {user: ci, password: swordfish}}
        run:
          image: proxyproof-test/clients
          command: [env]
          noProxy: [a.test]
          env: {HOME: "${proxy.url}", LINES: "one\\n${proxy.url}"}
        expect: [{host: "*", route: none}]
        """);

    String variables =
        Command.proxyproof("run", "scenario.yaml")
            .env("PATH", spy.getParent() + ":" + System.getenv("PATH"))
            .env("DOCKER_CONFIG", dir.toString())
            .in(dir)
            .output();

    String url = "http://ci:swordfish@proxy.lab.test:3128";
    assertThat(variables.lines())
        .contains("https_proxy=" + url, "HTTPS_PROXY=" + url, "HOME=" + url, "NO_PROXY=a.test")
        .containsSequence("LINES=one", url)
        .noneMatch(line -> line.contains("own.test"));
    assertThat(dir.resolve("bin/docker.log"))
        .content(UTF_8)
        .contains("proxyproof-workload-")
        .doesNotContain("swordfish");
  }

  @Test
  void aTimeOutFailsAndACommandThatCannotStartLeavesNoPass() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            run: {image: proxyproof-test/clients, exit: any}
            expect: [{host: "*", route: none}]
            cases:
              slow: {run: {command: [sleep, 300], timeout: 200ms}}
              misspelt: {run: {command: [crul]}}
            """);

    assertThat(run.exit()).as(run.err()).isEqualTo(2);
    assertThat(run.inCase("slow").errors()).containsExactly("workload-failed");
    assertThat(run.err()).contains("does not start", "crul", "run.command");
    assertThat(run.inCase("misspelt").errors()).containsExactly("journal-incomplete");
  }

  @ParameterizedTest
  @CsvSource({
    "LANG, C, localhost:1/absent, 'localhost:1/absent'' is not here and cannot be pulled'",
    "DOCKER_HOST, unix://DIR/none.sock, proxyproof-test/clients, start one or set DOCKER_HOST",
    "PATH, DIR, proxyproof-test/clients, install Docker",
    "PROXYPROOF_BASE_IMAGE, proxyproof-test/runtime, proxyproof-test/clients, has no java"
  })
  void whatIsMissingIsNamed(String variable, String value, String image, String message)
      throws Exception {
    Files.writeString(dir.resolve("scenario.yaml"), "run: {image: '" + image + "'}");

    Command.Result result =
        Command.proxyproof("run", "scenario.yaml")
            .env(variable, value.replace("DIR", dir.toString()))
            .in(dir)
            .run();

    assertThat(result.exit()).as(result.err()).isEqualTo(3);
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
  }

  @Test
  void dockerAsTheCommandIsRefused() throws Exception {
    Run run = Run.of(dir, "{}", "--", "docker", "run", "--rm", Docker.CLIENTS, "id");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("run.image");
  }
}
