package dev.proxyproof.internal.workload.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudIdentityTest {
  @ParameterizedTest
  @CsvSource({
    "instance/attributes/user-data, application/text, true",
    "instance/attributes/, application/json, true",
    "instance/attributes/, application/text, false",
    "instance/id, application/json, false"
  })
  void aListOfNamesIsNotGooglesUserData(String path, String type, boolean gave) {
    CloudIdentity gcp = CloudIdentity.of(Binder.bind("{provider: gcp}", CloudSettings.class));
    AttemptDraft request =
        new AttemptDraft(Attempt.Kind.REQUEST, Route.DIRECT)
            .target(new Endpoint("169.254.169.254", 80))
            .path("/computeMetadata/v1/" + path)
            .status(200)
            .outcome(Outcome.SERVED)
            .detail(Detail.CONTENT_TYPE, type);

    assertThat(gcp.gaveUserData(new Journal().append(request))).isEqualTo(gave);
  }
}
