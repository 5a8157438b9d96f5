package com.example;

import org.springframework.stereotype.Service;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

@Service
public class Payments {
  record Charge(int cents, String currency) {}

  private final RestClient client;
  private final Ledger ledger;
  private final String currency;

  Payments(RestClient.Builder clients, Ledger ledger) {
    this.client = clients.build();
    this.ledger = ledger;
    currency = client.get().uri("https://config.example.com/currency").retrieve().body(String.class);
  }

  /** Tries once more if the provider is busy. */
  public void charge(int cents) {
    try {
      ledger.record(post(cents));
    } catch (HttpServerErrorException.ServiceUnavailable busy) {
      ledger.record(post(cents));
    }
  }

  private String post(int cents) {
    return client
        .post()
        .uri("https://pay.example.com/charges")
        .body(new Charge(cents, currency))
        .retrieve()
        .body(String.class);
  }
}
