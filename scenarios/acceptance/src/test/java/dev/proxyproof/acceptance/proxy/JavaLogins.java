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
  private static final URI PROXY = URI.create(System.getenv("http_proxy"));

  private JavaLogins() {}

  public static void main(String[] arguments) {
    for (int i = 0; i < arguments.length; i += 3) {
      String client = arguments[i];
      String host = client + "." + arguments[i + 1] + ".test";
      String password = arguments[i + 2];
      for (String scheme : new String[] {"http", "https"}) {
        URI url = URI.create(scheme + "://" + host + "/ok");
        report(url, () -> client.equals("jdk") ? jdk(url, password) : apache(url, password));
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

  private static String jdk(URI url, String password) throws IOException {
    Authenticator.setDefault(
        new Authenticator() {
          private int asked;

          @Override
          protected PasswordAuthentication getPasswordAuthentication() {
            return asked++ < 2 ? new PasswordAuthentication("alice", password.toCharArray()) : null;
          }
        });
    Proxy proxy =
        new Proxy(Proxy.Type.HTTP, new InetSocketAddress(PROXY.getHost(), PROXY.getPort()));
    try (InputStream body = url.toURL().openConnection(proxy).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private static String apache(URI url, String password) throws IOException {
    CredentialsProvider credentials = new BasicCredentialsProvider();
    credentials.setCredentials(AuthScope.ANY, new NTCredentials("alice", password, "pc", "CORP"));
    try (CloseableHttpClient client =
        HttpClients.custom()
            .setProxy(new HttpHost(PROXY.getHost(), PROXY.getPort()))
            .setDefaultCredentialsProvider(credentials)
            .build()) {
      return client.execute(new HttpGet(url), new BasicResponseHandler());
    }
  }
}
