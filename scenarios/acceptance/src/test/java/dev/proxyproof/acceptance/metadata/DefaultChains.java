package dev.proxyproof.acceptance.metadata;

import com.azure.core.credential.TokenRequestContext;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.google.auth.oauth2.ComputeEngineCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.TokenVerifier;
import java.util.List;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.sts.StsClient;

/** A workload that asks one SDK's default chain for credentials, with nothing configured. */
public final class DefaultChains {
  private DefaultChains() {}

  public static void main(String[] arguments) throws Exception {
    System.out.println(
        switch (arguments[0]) {
          case "azure" -> azure();
          case "google" -> google();
          default -> aws();
        });
    System.exit(0);
  }

  private static String azure() {
    TokenRequestContext vault =
        new TokenRequestContext().addScopes("https://vault.azure.net/.default");
    return new DefaultAzureCredentialBuilder().build().getTokenSync(vault).getToken();
  }

  private static String google() throws Exception {
    ComputeEngineCredentials credentials =
        (ComputeEngineCredentials) GoogleCredentials.getApplicationDefault();
    String identity = credentials.idTokenWithAudience("me", List.of()).getTokenValue();
    TokenVerifier verifier = TokenVerifier.newBuilder().setAudience("me").build();
    return String.join(
        " ",
        "java",
        credentials.getAccount(),
        verifier.verify(identity).getPayload().getIssuer(),
        credentials.refreshAccessToken().getTokenValue());
  }

  /** The region comes from the identity document. */
  private static String aws() {
    try (StsClient sts =
        StsClient.builder().httpClientBuilder(UrlConnectionHttpClient.builder()).build()) {
      return sts.getCallerIdentity().arn();
    }
  }
}
