package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import org.junit.jupiter.api.Test;

@ProxyLab
class JupiterTest {
  @Test
  void fetchesThroughTheProxy(Lab lab) throws Exception {
    lab.update(s -> s.page(Releases.URL, "1.2"));

    assertEquals("1.2", Releases.latest());
  }
}
