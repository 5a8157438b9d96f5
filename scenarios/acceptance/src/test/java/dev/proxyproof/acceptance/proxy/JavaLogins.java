package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.Callable;
import org.apache.http.HttpHost;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.NTCredentials;
import org.apache.http.client.CredentialsProvider;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.BasicResponseHandler;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;

/** Takes triples of a client, a label and a password, and prints what {@code logins.sh} does. */
final class JavaLogins {
  private JavaLogins() {}

  public static void main(String[] arguments) {
    URI proxy = URI.create(System.getenv("http_proxy"));
    for (int i = 0; i < arguments.length; i += 3) {
      String client = arguments[i];
      String host = client + "." + arguments[i + 1] + ".test";
      String password = arguments[i + 2];
      for (String scheme : new String[] {"http", "https"}) {
        URI url = URI.create(scheme + "://" + host + "/ok");
        report(
            url,
            () -> client.equals("jdk") ? jdk(proxy, url, password) : apache(proxy, url, password));
      }
    }
  }

  private static void report(URI url, Callable<String> fetch) {
    try {
      System.out.println(url + " " + fetch.call());
    } catch (Exception e) {
      System.err.println(url + " " + e);
      System.out.println(url + " failed");
    }
  }

  static String jdk(URI proxy, URI url, String password) throws IOException {
    Authenticator.setDefault(
        new Authenticator() {
          private int asked;

          @Override
          protected PasswordAuthentication getPasswordAuthentication() {
            return asked++ < 2 ? new PasswordAuthentication("alice", password.toCharArray()) : null;
          }
        });
    Proxy via = new Proxy(Proxy.Type.HTTP, new InetSocketAddress(proxy.getHost(), proxy.getPort()));
    try (InputStream body = url.toURL().openConnection(via).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private static String apache(URI proxy, URI url, String password) throws IOException {
    CredentialsProvider credentials = new BasicCredentialsProvider();
    credentials.setCredentials(AuthScope.ANY, new NTCredentials("alice", password, "pc", "CORP"));
    try (CloseableHttpClient client =
        HttpClients.custom()
            .setProxy(new HttpHost(proxy.getHost(), proxy.getPort()))
            .setDefaultCredentialsProvider(credentials)
            .build()) {
      return client.execute(new HttpGet(url), new BasicResponseHandler());
    }
  }
}
