package dev.proxyproof.internal.placement.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  private static final Set<String> FILES =
      Set.of("lib/post.js", "hook.js", "run.sh", "app.jar", "secret.txt", "/opt/My App/agent");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /usr/bin/curl,secret.txt                         | curl    |
      node,lib/post.js,secret.txt                      | node    | post.js
      node,--no-warnings,-r,hook.js,lib/post.js        | node    | post.js
      node,-e,secret.txt                               | node    |
      node,hunter2,secret.txt                          | node    |
      npm install https://ci:hunter2@a.test/x.tgz      | npm     |
      /opt/My App/agent,secret.txt                     | agent   |
      -bash                                            | bash    |
      bash,-e,run.sh,secret.txt                        | bash    | run.sh
      bash,-euo,pipefail,run.sh                        | bash    | run.sh
      sh,-ec,secret.txt                                | sh      |
      sh,-s,secret.txt                                 | sh      |
      python3,-,secret.txt                             | python3 |
      python3,-m,pip,install,secret.txt                | python3 | pip
      java,-Dkey=hunter2,-jar,app.jar,secret.txt       | java    | app.jar
      java,-cp,app.jar,com.example.Main,secret.txt     | java    | com.example.Main
      """)
  void onlyTheProgramAndItsScriptAreNamed(String words, String program, String script) {
    assertThat(CommandLine.of(List.of(words.split(",")), FILES::contains))
        .isEqualTo(new CommandLine(program, script));
  }
}
