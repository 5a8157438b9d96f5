package dev.proxyproof.internal.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwnSettingsTest {
  @Test
  void proxySettingsAreKeptAndSecretsAreNot() {
    Map<String, String> variables =
        Map.of(
            "npm_config_https_proxy", "http://ci:se@cret@p.test:1",
            "TOKEN_PROXY", "secret",
            "MAVEN_OPTS",
                "-Dhttp.nonProxyHosts='a|10.*' -Dhttps.proxyPassword=secret \"-Dhttps.proxyHost=ci:secret@p.test\"");
    assertThat(OwnSettings.of(variables, List.of("java", "-Dhttp.proxyPort=1", "-Dkey=secret")))
        .isEqualTo(
            Map.of(
                "env.npm_config_https_proxy",
                "http://p.test:1",
                "unencoded.npm_config_https_proxy",
                "at",
                "jvm.MAVEN_OPTS.http.nonProxyHosts",
                "a|10.*",
                "jvm.MAVEN_OPTS.https.proxyHost",
                "p.test",
                "jvm.command.http.proxyPort",
                "1"));
  }
}
