package dev.proxyproof.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.policy.Interception;
import dev.proxyproof.internal.scenario.Definition;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunRecorderTest {
  @Test
  void itInterceptsEveryHostAndKeepsTheOtherSettings() {
    String yaml =
        "proxy: {upstream: [a.test], intercept: {enabled: false, except: [a.test], certificates: sloppy}}";
    Definition given = Definition.of(null, Documents.parse(yaml, SourceLocation.named("test")));

    assertThat(RunRecorder.intercepting(given).scenario().proxy().intercept())
        .isEqualTo(new Interception(true, List.of(), Interception.Certificates.SLOPPY, null));
  }
}
