package dev.proxyproof.internal.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.journal.Entry;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Names that a search domain completes. */
class SiteNamesTest {
  private static final String CLUSTER = "cluster: {ranges: [10.96.0.0/12]}\nexpect: [%s]";

  private final Script run = Script.started();

  @Test
  void aServiceIsJudgedUnderBothSpellings() {
    run.direct("http://shop.default.svc.cluster.local/");

    assertThat(run.errors(CLUSTER.formatted("{host: shop.default.svc, route: direct}"))).isEmpty();
    assertThat(
            run.errors(CLUSTER.formatted("{host: '*.svc', route: none}, {host: '*', route: any}")))
        .contains("unexpected-contact shop.default.svc.cluster.local");
    assertThatThrownBy(
            () ->
                run.errors(
                    CLUSTER.formatted(
                        "{host: '*.cluster.local', route: direct}, {host: 'shop.default.svc:80', route: none}")))
        .hasMessageContaining("can never match");
  }

  @Test
  void aHostThatTheLabTookForAStepOfASearchGivesNoPass() {
    run.proxied("https://a.test/");
    run.journal.append(
        (seq, time) ->
            new Entry.Dns(
                seq,
                time,
                "vault.prod.corp.test",
                "A",
                List.of(),
                true,
                null,
                null,
                null,
                "corp.test"));

    assertThat(run.errors("{}")).containsExactly("blind-spot");
    assertThat(run.verdict("{}").errors().get(0).remedy()).contains("name it in a rule");
    assertThat(run.lookup("vault.prod", false).errors("{}")).isEmpty();
  }
}
