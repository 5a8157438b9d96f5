package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

/** Stands in for the code under test. */
final class Releases {
  static final String URL = "https://mirror.corp.test/release.txt";

  private Releases() {}

  static String latest() throws IOException {
    try (InputStream in = URI.create(URL).toURL().openConnection().getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
