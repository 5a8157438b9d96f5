package dev.proxyproof.internal.simulator.cloud.common;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code cloud.azure}. */
public record AzureSettings(
    @Key(value = "The instance's resource group.", otherwise = "lab-group") String resourceGroup,
    @Key(
            value = "The tenant that issues tokens.",
            otherwise = "22222222-2222-4222-8222-222222222222")
        String tenantId,
    @Key("The managed identity's client id. Default: derived from the role.")
        @Nullable String clientId,
    @Key("Blob storage accounts by name.") Map<String, StorageAccount> storageAccounts) {

  public static final String WIRE_SERVER = "168.63.129.16";

  public AzureSettings {
    SettingChecks.word("resourceGroup", resourceGroup);
    SettingChecks.word("tenantId", tenantId);
    SettingChecks.word("clientId", clientId);
    for (String name : storageAccounts.keySet()) {
      if (!StorageAccount.isName(name)) {
        throw BadInput.under(List.of("storageAccounts", name), StorageAccount.BAD_NAME);
      }
    }
  }
}
