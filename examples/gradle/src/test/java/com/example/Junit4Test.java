package com.example;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.junit.Assert.assertEquals;

import dev.proxyproof.Lab;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class Junit4Test {
  private Lab lab;

  @Before
  public void capture() {
    lab = Lab.builder().capture().start();
  }

  @After
  public void judge() {
    lab.close();
    assertThat(lab).passes();
  }

  @Test
  public void fetchesThroughTheProxy() throws Exception {
    lab.update(s -> s.page(Releases.URL, "1.2"));

    assertEquals("1.2", Releases.latest());
  }
}
