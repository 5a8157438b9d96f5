package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.names;
import static dev.proxyproof.internal.verdict.Script.scenario;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.DIRECT;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.RuleIndex;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rule judges an attempt: by lists, protocols, clients and an attempt's other hosts. */
class RuleMatcherTest {

  @Test
  void eachHostOfAListMustBeSatisfied() {
    String rules = "expect: [{host: [a.test, b.test], route: proxy}, {host: c.test, route: none}]";
    Script run = started().proxied("https://a.test/").proxied("https://c.test/");
    Verdict verdict = run.verdict(rules);

    assertThat(names(verdict.errors()))
        .containsExactly("unexpected-contact c.test", "not-seen b.test");
    assertThat(verdict.errors()).extracting(Finding::rule).containsExactly(1, 0);
    assertThat(verdict.rules())
        .extracting(Verdict.RuleResult::rule)
        .containsExactly("a.test, b.test: through the proxy", "c.test: no contact");
    assertThat(run.proxied("https://b.test/").verdict(rules).rules().get(0).passed()).isTrue();
  }

  @Test
  void aProtocolNarrowsARule() {
    String rules = "expect: [{host: ntp.test, protocol: udp, route: direct, optional: true}]";

    assertThat(started().add(blocked("ntp.test:123").detail(Detail.PROTOCOL, "udp")).errors(rules))
        .isEmpty();
    assertThat(started().add(blocked("ntp.test:123")).errors(rules))
        .containsExactly("bypass ntp.test");
    assertThat(started().add(blocked("ntp.test:123").detail(Detail.PROTOCOL, "ip")).errors(rules))
        .containsExactly("bypass ntp.test");
    assertThat(started().errors("expect: [{host: '*', protocol: udp, route: none}]"))
        .containsExactly("not-seen");
  }

  @Test
  void anUnknownClientCanBreakARuleButIsNeverExcused() {
    String allowed = "expect: [{host: a.test, client: 10.7.0.0/24, route: direct, optional: true}]";
    String forbidden = "expect: [{host: a.test, client: [10.7.0.5], route: none}]";
    Function<String, Script> dialled =
        client -> started().add(blocked("a.test").clientAddress(client));
    Function<String, Script> proxied =
        client -> started().add(get(PROXY, "https://a.test/", 200).clientAddress(client));

    assertThat(dialled.apply("10.7.0.5").errors(allowed)).isEmpty();
    assertThat(dialled.apply("10.8.0.5").errors(allowed)).containsExactly("bypass a.test");
    assertThat(dialled.apply(null).errors(allowed)).containsExactly("bypass a.test");
    assertThat(proxied.apply("10.7.0.6").errors(forbidden)).isEmpty();
    assertThat(proxied.apply("10.7.0.5").errors(forbidden))
        .containsExactly("unexpected-contact a.test");
    assertThat(proxied.apply(null).errors(forbidden)).containsExactly("unexpected-contact a.test");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{host: [], route: none} | the list is empty",
        "{host: a.test, protocol: quic, route: none} | protocol must be tcp",
        "{host: a.test, client: '*.nodes', route: none} | an IP address or a range",
        "{host: [a.test, a.test], route: none} | hides it",
        "{host: a.test, route: none}, {host: a.test, protocol: udp, route: direct} | hides it"
      })
  void aRuleThatCannotWorkIsRefused(String rules, String message) {
    assertThatThrownBy(() -> scenario("expect: [" + rules + "]")).hasMessageContaining(message);
  }

  @Test
  void aRuleOnAnAddressAppliesThoughItHasAName() {
    Script run =
        started().add(get(DIRECT, "https://a.test/", 200).detail(Detail.ADDRESS, "192.0.2.10"));

    assertThat(run.errors("expect: [{host: 192.0.2.10, route: direct}, {host: '*', route: none}]"))
        .isEmpty();
    assertThat(
            run.errors(
                "expect: [{host: a.test, route: direct}, {host: 192.0.2.0/24, route: none}]"))
        .containsExactly("unexpected-contact 192.0.2.10");
    assertThat(
            run.errors(
                "expect: [{host: 192.0.2.0/24, route: direct, optional: true}, {host: a.test, route: none}]"))
        .containsExactly("unexpected-contact a.test");
    assertThat(
            started()
                .add(blocked("a.test").detail(Detail.ADDRESS, "198.18.1.0"))
                .errors("expect: [{host: 198.0.0.0/8, route: direct, optional: true}]"))
        .containsExactly("bypass a.test");
  }

  @Test
  void aSharedAddressBreaksARuleOnAnyOfItsNames() {
    Script run = started().add(blocked("192.0.2.10").detail(Detail.ALIASES, "a.test,b.test"));
    String allowed = "{host: a.test, route: direct, optional: true}";

    assertThat(run.errors("expect: [" + allowed + "]")).isEmpty();
    assertThat(run.errors("expect: [" + allowed + ", {host: b.test, route: none}]"))
        .containsExactly("unexpected-contact b.test");
  }

  @Test
  void aHostHeaderCanBreakARuleButExcusesNothing() {
    Script run =
        started()
            .add(get(DIRECT, "https://192.0.2.10/", 200).detail(Detail.HOST_HEADER, "b.test:443"));

    assertThat(run.errors("expect: [{host: 192.0.2.10, route: direct}]")).isEmpty();
    assertThat(
            run.errors(
                "expect: [{host: 192.0.2.10, route: direct, optional: true}, {host: b.test, route: none}]"))
        .containsExactly("unexpected-contact b.test");
    assertThat(run.errors("expect: [{host: b.test, route: direct, optional: true}]"))
        .containsExactly("bypass 192.0.2.10");
  }

  @Test
  void theIndexFindsEveryRuleThatMatches() {
    Random random = new Random(7);
    List<String> hosts =
        List.of(
            "a.test", "x.a.test", "*.test", "*.a.test", "*", "10.0.0.0/8", "10.0.0.1", "a.test:80");
    List<String> pieces = List.of("/", "/a", "/b", "/.", "/..", "%61", "a", "*");
    Supplier<String> path =
        () ->
            "/"
                + random
                    .ints(random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
    List<Rule> rules =
        Stream.generate(
                () ->
                    new Rule(
                        HostPattern.parse(hosts.get(random.nextInt(hosts.size()))),
                        random.nextInt(5) == 0 ? null : PathPattern.parse(path.get()),
                        Rule.Via.ANY,
                        null,
                        null,
                        null,
                        true))
            .limit(500)
            .toList();
    RuleIndex index = new RuleIndex(rules);

    for (int i = 0; i < 500; i++) {
      String host = List.of("a.test", "x.a.test", "b.test", "10.0.0.1").get(i % 4);
      String asked = i % 50 == 0 ? null : path.get();
      List<Integer> matching =
          IntStream.range(0, rules.size())
              .filter(
                  n -> {
                    PathPattern pattern = rules.get(n).path();
                    return rules.get(n).host().matchesHost(host)
                        && (pattern == null
                            || asked == null
                            || pattern.matches(asked)
                            || pattern.matchesResolved(asked));
                  })
              .boxed()
              .toList();
      assertThat(index.find(host, asked)).as("%s%s", host, asked).isSorted().containsAll(matching);
    }
  }

  @Test
  void manyPathRulesAreNotTriedOneByOne() {
    String rules =
        IntStream.range(0, 20_000)
            .mapToObj(
                i -> "{host: a.test, path: /" + i + (i % 2 == 0 ? "/x" : "/*") + ", route: none}")
            .collect(Collectors.joining(",\n", "expect: [", "]"));

    assertThat(new RuleIndex(scenario(rules).rules()).find("a.test", "/19999/x"))
        .containsExactly(19_999);
  }

  @Test
  void tooManyRulesThatCannotBeIndexedAreRefused() {
    String rules =
        IntStream.rangeClosed(1, 5001)
            .mapToObj(port -> "'a.test:" + port + "'")
            .collect(Collectors.joining(", ", "expect: [{route: none, host: [", "]}]"));

    assertThatThrownBy(() -> scenario(rules)).hasMessageContaining("more than 5000 rules");
  }

  @Test
  void aHostHeaderThatTheProxyReplacesBreaksNoRule() {
    AttemptDraft request = get(PROXY, "http://a.test/", 200).detail(Detail.HOST_HEADER, "b.test");
    String rules = "expect: [{host: b.test, route: none}]";

    assertThat(started().add(request).errors(rules)).isEmpty();
    assertThat(started().add(request.detail(Detail.TUNNELLED, "true")).errors(rules))
        .containsExactly("unexpected-contact b.test");
  }

  @Test
  void aClientsOtherAddressFamilyCanBreakARuleButIsNeverExcused() {
    Script run = started().add(get(DIRECT, "https://a.test/", 200).clientAddress("fd00::5"));
    String forbidden =
        "expect: [{host: a.test, client: %s, route: none}, {host: a.test, route: any, optional: true}]";

    assertThat(run.errors(forbidden.formatted("10.7.0.5")))
        .containsExactly("unexpected-contact a.test");
    assertThat(run.errors(forbidden.formatted("[10.7.0.5, '::']"))).isEmpty();
    assertThat(run.verdict("expect: [{host: a.test, client: 10.7.0.5, route: direct}]").errors())
        .anyMatch(error -> error.remedy().contains("from fd00::5; if that is the same machine"));
  }

  @Test
  void theRemedyForARequiredDatagramWorks() {
    Script run = started().add(blocked("a.test:123").detail(Detail.PROTOCOL, "udp"));
    String rule = "strict: true\nexpect: [{host: a.test, protocol: udp, route: direct%s}]";

    assertThat(run.verdict(rule.formatted("")).errors())
        .singleElement()
        .satisfies(error -> assertThat(error.remedy()).endsWith("optional: true"));
    assertThat(run.errors(rule.formatted(", optional: true"))).isEmpty();
  }
}
