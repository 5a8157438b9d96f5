package com.example;

import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** It knows nothing of the lab, and shares its context with the tests that do. */
@SpringBootTest
class ShopTest {
  @MockitoBean Ledger ledger;

  @Test
  void contextLoads() {}
}
