package dev.proxyproof.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.journal.Route;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionTest {
  private static final InetSocketAddress LISTENER =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 3128);
  private static final Service SIMULATOR =
      new Service() {
        @Override
        public String name() {
          return "sim";
        }

        @Override
        public boolean serves(Endpoint target) {
          return target.host().equals("sim.test");
        }

        @Override
        public Response handle(Request request) {
          return Response.of(200);
        }
      };

  private static Policy policy(String yaml) {
    return new Policy(
        Binder.bind("{}", NetworkSettings.class),
        Binder.bind(yaml, ProxySettings.class),
        List.of("proxy.test"),
        List.of(SIMULATOR));
  }

  private static String describe(Decision decision) {
    if (decision instanceof Decision.Refuse refuse) {
      return refuse.rejection().status() + " " + refuse.rejection().rule();
    }
    if (decision instanceof Decision.RefuseWithReply refuse) {
      return "reply " + refuse.reply().status();
    }
    return decision instanceof Decision.Serve serve ? serve.service().name() : "dial";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                       |    | TUNNEL    | sim.test:443       | sim
          {}                                       |    | TUNNEL    | a.test:443         | stand-in
          {upstream: ['*']}                        |    | TUNNEL    | a.test:443         | dial
          {upstream: ['*']}                        |    | TUNNEL    | sim.test:443       | sim
          {auth: {user: u, password: p}, allow: []}|    | TUNNEL    | sim.test:443       | 407 proxy.auth
          {auth: {user: u, password: p}}           | u  | TUNNEL    | sim.test:443       | sim
          {allow: []}                              |    | HTTPS_URL | sim.test:443       | 403 built in
          {}                                       |    | HTTP_URL  | proxy.test:3128    | 403 built in
          {}                                       |    | HTTP_URL  | 127.0.0.1:3128     | 403 built in
          {}                                       |    | HTTP_URL  | proxy.test:80      | stand-in
          {connectPorts: [443], deny: ['*']}       |    | TUNNEL    | sim.test:80        | 403 proxy.connectPorts: [443]
          {connectPorts: [443]}                    |    | HTTP_URL  | sim.test:80        | sim
          {deny: ['*.test'], allow: []}            |    | HTTP_URL  | sim.test:80        | 403 proxy.deny: *.test
          {allow: [a.test]}                        |    | HTTP_URL  | sim.test:80        | 403 proxy.allow
          {upstream: ['*']}                        |    | HTTP_URL  | 169.254.1.1:80     | 403 built in
          {}                                       |    | HTTP_URL  | 169.254.169.254:80 | 403 proxy.metadata: denied
          {metadata: {respond: {status: 502}}}     |    | HTTP_URL  | 169.254.169.254:80 | reply 502
          {metadata: own-host, upstream: ['*']}    |    | HTTP_URL  | 169.254.169.254:80 | stand-in
          """)
  void theFirstRuleThatAppliesDecides(
      String proxy, String user, Policy.Access access, String target, String expected) {
    assertThat(
            describe(
                policy(proxy)
                    .decide(Destination.of(Endpoint.parse(target, 0)), user, access, LISTENER)))
        .isEqualTo(expected);
  }

  @Test
  void aDirectAttemptNeverReachesARealHost() {
    Policy policy = policy("upstream: ['*']");
    Destination target = Destination.of(new Endpoint("a.test", 443));
    assertThat(describe(policy.destination(target, Route.PROXY))).isEqualTo("dial");
    assertThat(describe(policy.destination(target, Route.DIRECT))).isEqualTo("stand-in");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                  | 198.18.1.0 | sim.test        | sim
      {allow: [sim.test]}                 | 198.18.1.0 | sim.test        | 403 proxy.allow
      {deny: [a.test], upstream: ['*']}   | 198.18.1.0 | a.test          | 403 proxy.deny: a.test
      {upstream: ['*']}                   | 2001:2::1  | metadata.goog   | 403 proxy.metadata: denied
      {upstream: ['*']}                   | 198.18.1.0 | a.test          | a.test:443
      {upstream: ['*']}                   | 192.0.2.10 | a.test          | 192.0.2.10:443
      {upstream: ['*']}                   | 192.0.2.10 | a.test sim.test | sim
      """)
  void anAddressIsAdmittedAsItIsAndServedByItsName(
      String proxy, String address, String names, String expected) {
    Destination asked = Destination.asked(new Endpoint(address, 443), List.of(names.split(" ")));
    Decision decision = policy(proxy).decide(asked, null, Policy.Access.TUNNEL, LISTENER);

    assertThat(decision instanceof Decision.Dial dial ? dial.host().toString() : describe(decision))
        .isEqualTo(expected);
  }
}
