package com.example;

import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

@Component
public class Ledger {
  public void record(String receipt) {
    LoggerFactory.getLogger(Ledger.class).info("charged: {}", receipt);
  }
}
