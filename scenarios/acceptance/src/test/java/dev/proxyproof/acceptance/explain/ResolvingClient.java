package dev.proxyproof.acceptance.explain;

import io.netty.resolver.DefaultAddressResolverGroup;
import io.netty.resolver.NoopAddressResolverGroup;
import reactor.netty.http.client.HttpClient;

/** Reactor Netty with a proxy and a resolver of its own, as the Azure SDK once built it. */
final class ResolvingClient {
  private ResolvingClient() {}

  public static void main(String[] arguments) {
    HttpClient.create()
        .proxyWithSystemProperties()
        .resolver(
            System.getenv("NOOP_RESOLVER") == null
                ? DefaultAddressResolverGroup.INSTANCE
                : NoopAddressResolverGroup.INSTANCE)
        .get()
        .uri("http://vault.example.com/")
        .responseContent()
        .aggregate()
        .asString()
        .block();
  }
}
