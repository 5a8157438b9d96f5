package dev.proxyproof.internal.openshift.ignition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FetchPlanTest {
  @ParameterizedTest
  @CsvSource({
    "foo.test, http://foo.test/, direct",
    "foo.test, http://a.FOO.test/, direct",
    "foo.test, http://barfoo.test/, proxy",
    "foo.test, http://foo.test./, proxy",
    ".foo.test, http://foo.test/, proxy",
    "*.foo.test, http://a.foo.test/, direct",
    "foo.test:443, https://foo.test/, direct",
    "foo.test:443, http://foo.test/, proxy",
    "'x, *', http://foo.test/, direct",
    "10.0.0.0/16, http://10.0.3.4/, direct",
    "10.0.0.0/16, http://10.1.3.4/, proxy",
    "fd00::1, http://[fd00:0::1]/, direct",
    "[fd00::1]:80, http://[fd00::1]/, direct",
    "[fd00::1], http://[fd00::1]/, proxy",
    "x, http://localhost/, direct"
  })
  void appliesNoProxyAsGoDoes(String entry, String url, String route) throws Exception {
    String config =
        config(
            "'proxy':{'httpProxy':'http://p','httpsProxy':'http://p','noProxy':['"
                + entry
                + "']},'config':{'replace':{'source':'"
                + url
                + "'}}");

    assertThat(routes(config, null, new Problems())).containsExactly(route);
  }

  @ParameterizedTest
  @CsvSource({
    "httpProxy, https://a.test/, 2.14, proxy",
    "httpProxy, https://a.test/, 2.15, direct",
    "httpsProxy, http://a.test/, 2.14, direct",
    "httpsProxy, s3://b/k, 2.22, direct",
    "httpsProxy, s3://b/k, 2.23, proxy",
    "httpsProxy, gs://b/k, 2.26, direct",
    "httpProxy, tftp://a.test/k, 2.26, direct"
  })
  void warnsOfWhatAReleaseSendsAroundTheProxy(String key, String url, String release, String route)
      throws Exception {
    String config =
        config("'proxy':{'" + key + "':'http://p'},'config':{'replace':{'source':'" + url + "'}}");
    Problems forRelease = new Problems();
    Problems forAny = new Problems();

    assertThat(routes(config, IgnitionRelease.parse(release), forRelease)).containsExactly(route);
    assertThat(forRelease.all())
        .filteredOn(problem -> problem.cause().contains("around the proxy"))
        .hasSize(route.equals("direct") ? 1 : 0);
    routes(config, null, forAny);
    assertThat(forAny.all())
        .singleElement()
        .matches(problem -> !problem.fatal() && problem.cause().contains("around the proxy"));
  }

  @Test
  void followsInlineConfigsAndSeesTheProxyGo() throws Exception {
    String inner = config("'config':{'merge':[{'source':'https://a.test/?signature=secret'}]}");
    Problems problems = new Problems();

    assertThat(
            routes(
                config(
                    "'proxy':{'httpsProxy':'http://p'},'config':{'replace':{'source':'data:,"
                        + Urls.encode(inner)
                        + "'}}"),
                null,
                problems))
        .containsExactly("direct");
    assertThat(problems.all())
        .singleElement()
        .extracting(Problem::cause)
        .asString()
        .contains("not inherited")
        .doesNotContain("secret");
  }

  @Test
  void refusesWhatIgnitionsOwnValidatorRefuses(@TempDir Path dir) throws Exception {
    List<String> configs =
        new ArrayList<>(
            List.of(
                "{}",
                "[]",
                "{\"ignition\":{\"version\":\"3.4.0\"}}",
                "{\"ignition\":{\"version\":\"2.2.0\"}}",
                "\ufeff" + config(""),
                config("") + "x"));
    Stream.of(
            "",
            "'proxy':{'httpProxy':''}",
            "'proxy':{'httpProxy':'p:3128'}",
            "'proxy':{'httpsProxy':'socks5://p'}",
            "'proxy':{'HTTPPROXY':'http://u:p@w@p'}",
            "'proxy':{'httpProxy':'http://u:a#b@p'}",
            "'proxy':{'noProxy':['a','a']}",
            "'proxy':{'noProxy':'a'}",
            "'timeouts':{'httpTotal':'5'}",
            "'timeouts':{'httpTotal':1.5}",
            "'config':{'merge':[{}]}",
            "'config':{'merge':[{'source':'http://a'},{'source':'http://a'}]}",
            "'config':{'merge':{'source':'http://a'}}",
            "'config':{'merge':[{'source':''}]}",
            "'security':{'tls':{'certificateAuthorities':[{'source':''}]}}",
            "'config':{'replace':{'httpHeaders':[{'name':'a','value':'b'}]}}",
            "'unknown':1")
        .forEach(part -> configs.add(config(part)));
    Stream.of(
            "'http://a_b/c d'",
            "'http://a b/'",
            "'http://a/%zz'",
            "'http://a:b/'",
            "'ftp://a/'",
            "'/local'",
            "'gs://b/k'",
            "'arn:aws:s3:::b/k'",
            "'s3://b/k?versionId='",
            "'data:,a b'",
            "'data:,a%20b'",
            "'data:;base64,YQ'",
            "'data:;base64,YQ=='",
            "'data:a'",
            "'http://a','compression':'xz'",
            "'s3://b/k','httpHeaders':[{'name':'a','value':'b'}]",
            "'http://a','httpHeaders':[{'value':'b'}]",
            "'http://a','httpHeaders':[{'name':'a','value':''}]",
            "'http://a','httpHeaders':[{'name':'a'}]",
            "''",
            "'','httpHeaders':[{'name':'a','value':'b'}]",
            "'http://a','verification':{'hash':'md5-00'}",
            "'http://a','verification':{'hash':'sha256-" + "0".repeat(64) + "'}",
            "'http://a','verification':{'hash':'sha512-00'}")
        .forEach(
            source ->
                configs.add(
                    ("{'ignition':{'version':'3.3.0'},'storage':{'files':[{'path':'/f','contents':{'source':"
                            + source
                            + "}}]}}")
                        .replace('\'', '"')));
    Stream.of(
            "'files':[{'path':'/etc//x'}]",
            "'files':[{'path':'/etc/./x'}]",
            "'files':[{'path':'/etc/../x'}]",
            "'files':[{'path':'/etc/..x'}]",
            "'directories':[{'path':'/opt/'}]",
            "'directories':[{'path':'/'}]",
            "'links':[{'path':'/a'}]",
            "'links':[{'path':'/a','target':'b'}],'files':[{'path':'/a/b'}]",
            "'links':[{'path':'/a','target':'b'}],'files':[{'path':'/a.b'},{'path':'/a0'}]",
            "'links':[{'path':'/a','target':'b'},{'path':'/a/b/c','target':'b'}]",
            "'links':[{'path':'/a','target':'/d/','hard':true}],'directories':[{'path':'/d'}]",
            "'links':[{'path':'/a','target':'../d','hard':true}],'directories':[{'path':'/d'}]",
            "'links':[{'path':'/a','target':'/d'}],'directories':[{'path':'/d'}]")
        .forEach(part -> configs.add(storing(part)));

    for (String config : configs) {
      Path file = Files.writeString(dir.resolve("config.ign"), config);
      Command.Result real =
          Command.of(Needs.tool("ignition/usr/bin/ignition-validate"), file).run();
      Problems problems = new Problems();
      routes(config, IgnitionRelease.parse("2.14"), problems);
      assertThat(problems.errors().isEmpty())
          .as("%s%n%s%n%s", config, real, problems.all())
          .isEqualTo(real.exit() == 0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'https://a.blob.core.windows.net/c/f'          | 2.21 | warning: .* Azure's own client.*
          'https://a.blob.core.windows.net/c/f'          | 2.20 |
          'https://a.blob.core.windows.net/c/d/f'        | 2.26 |
          'https://a.blob.core.windows.net/c/d%2Ff'      | 2.26 |
          'http://a.blob.core.windows.net/c/f'           | 2.26 |
          's3://b/k','compression':'gzip'                | 2.26 | warning: .* does not support compression
          'https://a.test/','compression':'gzip'         | 2.26 |
          'https://a.test/','httpHeaders':[{'name':'a'}] | 2.26 | error: the header 'a' has no value.*
          ''                                             | 2.26 | error: .* boots with none
          """)
  void findsWhatGoesWrongOnlyOnceItIsFetched(String source, String release, String expected)
      throws Exception {
    Problems problems = new Problems();

    routes(
        config(
            "'proxy':{'httpProxy':'http://p','httpsProxy':'http://p'},'config':{'replace':{'source':"
                + source
                + "}}"),
        IgnitionRelease.parse(release),
        problems);

    assertThat(
            problems.all().stream()
                .map(problem -> (problem.fatal() ? "error: " : "warning: ") + problem.cause())
                .collect(Collectors.joining("\n")))
        .matches(expected == null ? "" : expected);
  }

  @Test
  void refusesSoundConfigsThatConflictOnceMerged() throws Exception {
    String child = storing("'files':[{'path':'/etc/systemd/system/a.service'}]");
    String parent = merging(child).replaceFirst("}$", ",%s}");
    String unit =
        parent.formatted("\"systemd\":{\"units\":[{\"name\":\"a.service\",\"contents\":\"x\"}]}");
    Problems older = new Problems();
    routes(unit, IgnitionRelease.parse("2.14"), older);

    assertThat(errors(merging(child))).isEmpty();
    assertThat(
            errors(
                parent.formatted("\"storage\":{\"links\":[{\"path\":\"/etc\",\"target\":\"b\"}]}")))
        .isEqualTo("/etc/systemd/system/a.service lies below the link /etc");
    assertThat(errors(unit)).contains("conflicts with a systemd unit");
    assertThat(older.errors()).isEmpty();
  }

  private static String storing(String storage) {
    return ("{'ignition':{'version':'3.3.0'},'storage':{" + storage + "}}").replace('\'', '"');
  }

  @Test
  void warnsOfEachReasonForAFetchToGoAroundTheProxy() throws Exception {
    Problems problems = new Problems();

    routes(
        config("'proxy':{'httpProxy':'http://p'},'config':{'replace':{'source':'s3://b/k'}}"),
        null,
        problems);

    assertThat(problems.all())
        .extracting(Problem::cause)
        .satisfiesExactly(
            old -> assertThat(old).contains("before Ignition 2.23"),
            recent -> assertThat(recent).contains("from Ignition 2.15"));
  }

  @ParameterizedTest
  @CsvSource({"20, true", "21, false"})
  void followsTwentyLevelsOfConfigs(int levels, boolean followed) throws Exception {
    String config = config("");
    for (int i = 0; i < levels; i++) {
      config = merging(config);
    }

    assertThat(errors(config)).matches(followed ? "" : ".*more than 20 deep.*");
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, false"})
  void holdsAConfigOfSixteenMebibytesOnceDecompressed(int beyond, boolean held) throws Exception {
    String child = config("") + " ".repeat((16 << 20) - config("").length() + beyond);

    assertThat(errors(merging(child))).matches(held ? "" : ".*limit of 16 MiB");
  }

  private static String merging(String child) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(child.getBytes(UTF_8));
    }
    String source = "data:;base64," + Base64.getEncoder().encodeToString(packed.toByteArray());
    return config("'config':{'merge':[{'compression':'gzip','source':'" + source + "'}]}");
  }

  private static String errors(String config) throws Exception {
    Problems problems = new Problems();
    routes(config, null, problems);
    return problems.errors().stream().map(Problem::cause).collect(Collectors.joining("; "));
  }

  private static String config(String more) {
    return ("{'ignition':{'version':'3.3.0'" + (more.isEmpty() ? "" : ",") + more + "}}")
        .replace('\'', '"');
  }

  private static List<String> routes(String config, IgnitionRelease release, Problems problems)
      throws Exception {
    return FetchPlan.of(config.getBytes(UTF_8), SourceLocation.named("f"), release, problems)
        .steps()
        .stream()
        .map(step -> step.way().proxy() == null ? "direct" : "proxy")
        .toList();
  }
}
