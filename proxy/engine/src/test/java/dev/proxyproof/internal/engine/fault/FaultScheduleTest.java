package dev.proxyproof.internal.engine.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.FaultRule;
import dev.proxyproof.journal.Route;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultScheduleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "respond: {status: 503}",
        "reset: true",
        "hang: true",
        "delay: 1s",
        "throttle: 1",
        "truncate: 1",
        "idleCut: 1s",
        "down: true"
      })
  void aFaultIsNamedAsInTheScenario(String yaml) {
    FaultRule rule = Binder.bind(yaml, FaultRule.class);
    FaultSchedule.Moment moment =
        rule.down() ? FaultSchedule.Moment.ARRIVAL : FaultSchedule.Moment.REQUEST;
    FaultSchedule.Strike strike =
        new FaultSchedule(List.of(rule))
            .pick(moment, Route.PROXY, Destination.of(new Endpoint("a.test", 80)), "GET", "/");
    assertThat(strike.fault().name()).isEqualTo(yaml.substring(0, yaml.indexOf(':')));
  }
}
