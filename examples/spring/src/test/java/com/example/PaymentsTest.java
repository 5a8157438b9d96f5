package com.example;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verify;

import dev.proxyproof.Lab;
import dev.proxyproof.NetworkFault;
import dev.proxyproof.Reply;
import dev.proxyproof.junit.ProxyLab;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest
@ProxyLab(strict = true)
class PaymentsTest {
  @Autowired Payments payments;
  @MockitoBean Ledger ledger;

  @BeforeAll
  static void provider(Lab lab) {
    lab.update(s -> s.handle("pay.example.com", request -> Reply.status(201).withBody("receipt")));
  }

  @Test
  void chargesThroughTheProxy(Lab lab) {
    payments.charge(250);

    verify(ledger).record("receipt");
    assertThat(lab).fetched("pay.example.com").withMethod("POST").viaProxy();
    assertThat(lab.requests("pay.example.com").get(0).text()).contains("250", "EUR");
  }

  @Test
  void triesAgainWhenTheProviderIsBusy(Lab lab) {
    lab.update(s -> s.fault(NetworkFault.respond(Reply.status(503)).times(1)));

    payments.charge(250);

    verify(ledger).record("receipt");
    assertThat(lab).everyFaultStruck();
  }

  @Test
  void startsThroughTheProxy(Lab lab) {
    assertThat(lab.startup()).hasNoBypass().fetched("config.example.com").viaProxy();
    assertThat(lab).neverContacted("*");
  }
}
