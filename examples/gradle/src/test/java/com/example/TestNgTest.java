package com.example;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.testng.Assert.assertEquals;

import dev.proxyproof.Lab;
import org.testng.IHookCallBack;
import org.testng.IHookable;
import org.testng.ITestResult;
import org.testng.annotations.Test;

public class TestNgTest implements IHookable {
  private Lab lab;

  @Override
  public void run(IHookCallBack test, ITestResult result) {
    try (Lab started = Lab.builder().capture().start()) {
      lab = started;
      test.runTestMethod(result);
    }
    if (result.getThrowable() == null) {
      assertThat(lab).passes();
    } else {
      System.out.println(lab.verdict());
    }
  }

  @Test
  public void fetchesThroughTheProxy() throws Exception {
    lab.update(s -> s.page(Releases.URL, "1.2"));

    assertEquals(Releases.latest(), "1.2");
  }
}
