package dev.proxyproof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.embed.ApiAccess;
import dev.proxyproof.journal.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each call of the builder sets the keys that its Javadoc names. No lab is started. */
class LabBuilderTest {
  private static Object keys(Lab.Builder builder) {
    return ((Node.Mapping) ApiAccess.definition(builder).source()).plain();
  }

  private static Arguments row(String yaml, UnaryOperator<Lab.Builder> calls) {
    return Arguments.of(yaml, calls);
  }

  static Stream<Arguments> shorthands() {
    return Stream.of(
        row(
            "proxy: {auth: {user: ci, password: 'p@ss:word'}}",
            b -> b.proxyAuth("ci", "p@ss:word")),
        row(
            "proxy: {allow: [a.test, b.test, c.test]}",
            b -> b.allow("a.test", "b.test").allow("c.test")),
        row("proxy: {deny: [a.test, b.test]}", b -> b.deny("a.test").deny("b.test")),
        row("proxy: {intercept: {enabled: true}}", Lab.Builder::intercept),
        row(
            "network: {reachable: [a.test, b.test]}",
            b -> b.reachable("a.test").reachable("b.test")),
        row("run: {noProxy: [b.test]}", b -> b.noProxy("a.test").noProxy("b.test")),
        row("run: {noProxy: []}", Lab.Builder::noProxy),
        row(
            "expect: [{host: a.test, route: direct}, {host: '*', route: none}]",
            b -> b.expect("a.test", Route.DIRECT).expectNoContact("*")),
        row(
            "web: {a.test: {/x: {status: 201, headers: {ETag: e}, base64: AP8=}}}",
            b ->
                b.page("https://a.test/x", Reply.ok("old").withHeader("Old", "1"))
                    .page(
                        "https://a.test/x",
                        Reply.status(201).withHeader("ETag", "e").withBody(new byte[] {0, -1}))),
        row(
            "web: {a.test: {forward: 'http://127.0.0.1:81'}}",
            b -> b.forward("a.test", "http://127.0.0.1:81")),
        row("cloud: {userData: {text: '${x}'}}", b -> b.userData("${x}")),
        row(
            "faults: [{reset: true, host: a.test, path: /a, method: PUT, after: 1, times: 2},"
                + " {delay: 2s}, {hang: true}, {down: true},"
                + " {respond: {status: 503, headers: {}, base64: ''}}]",
            b ->
                b.fault(
                        NetworkFault.reset()
                            .on("a.test")
                            .withPath("/a")
                            .withMethod("PUT")
                            .after(1)
                            .times(2))
                    .fault(NetworkFault.delay(Duration.ofSeconds(2)))
                    .fault(NetworkFault.hang())
                    .fault(NetworkFault.proxyDown())
                    .fault(NetworkFault.respond(Reply.status(503)))),
        row(
            "expect: [{host: a.test, route: none, path: /a}, {host: b.test, route: direct, optional: true},"
                + " {host: a.test, route: proxy, method: PUT, status: 404}]",
            b ->
                b.expect(RouteRule.never("a.test").withPath("/a"))
                    .expect(RouteRule.directly("b.test").optional())
                    .expect(RouteRule.viaProxy("a.test").withMethod("PUT").withStatus(404))),
        row(
            "{network: {reachable: ['*.corp.test:5432', 10.0.0.0/8]},"
                + " expect: [{host: '*.corp.test:5432', route: direct, optional: true}, {host: 10.0.0.0/8, route: direct, optional: true}],"
                + " run: {noProxy: [a.test, '*.corp.test', .corp.test, 10.0.0.0/8]}}",
            b -> b.direct("*.corp.test:5432").direct("10.0.0.0/8").noProxy("a.test")),
        row(
            "proxy: {auth: {user: alice, password: pw, domain: CORP, schemes: [ntlm, basic]}}",
            b -> b.proxyAuth("CORP\\alice", "pw", LoginScheme.NTLM, LoginScheme.BASIC)),
        row(
            "run: {proxyEnv: variables, children: {sandbox: true}}",
            b -> b.proxyVariables().sandboxChildren()),
        row("allowBlindSpots: true", Lab.Builder::allowBlindSpots),
        row("web: {a.test: {/x: {text: hello}}}", b -> b.page("https://a.test/x", "hello")),
        row("cloud: {region: eu-west-1}", b -> b.set("cloud.region", "eu-west-1")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("shorthands")
  void aShorthandEqualsItsYaml(String yaml, UnaryOperator<Lab.Builder> calls) {
    // Through JSON, where an int and a long are the same.
    String json = Json.write(keys(calls.apply(Lab.builder())));

    assertThat(Documents.parse(json, SourceLocation.named("calls")).plain())
        .isEqualTo(Documents.parse(yaml, SourceLocation.named("test")).plain());
  }

  @Test
  void callsGoOverTheFileEvenWhenTheyComeFirst(@TempDir Path dir) throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("scenario.yaml"), "cases: {strict: {proxy: {deny: [a.test]}}}");

    assertThat(keys(Lab.builder().deny("b.test").scenarioCase("strict").scenario(file)))
        .isEqualTo(Map.of("proxy", Map.of("deny", List.of("a.test", "b.test"))));
  }

  @Test
  void aMistakeNamesTheCallThatMadeIt() {
    assertThatIllegalArgumentException()
        .isThrownBy(Lab.builder().intercept().set("proxy.alow", "a.test")::start)
        .withMessageStartingWith("set(\"proxy.alow\", ...): ");
    assertThatIllegalArgumentException()
        .isThrownBy(Lab.builder().allow("a.test").deny("https://a.test/")::start)
        .withMessageStartingWith("deny(...): ");
    assertThatIllegalArgumentException()
        .isThrownBy(Lab.builder().yaml("run: {}\nproxi: {}")::start)
        .withMessageStartingWith("yaml(...):2: ");
  }

  @Test
  void aMistakeIsNamedWithoutItsSecret() {
    assertThatThrownBy(() -> Lab.builder().set("proxy.auth", "ci:Zq7xKv9").start())
        .hasMessageStartingWith("set(\"proxy.auth\", ...): auth: expected keys")
        .hasMessageNotContaining("Zq7xKv9");
    assertThatThrownBy(() -> Lab.builder().set("proxy.auth.password=Zq7xKv9", null).start())
        .hasMessageContaining("'password' runs into its value")
        .hasMessageNotContaining("Zq7xKv9");
  }
}
