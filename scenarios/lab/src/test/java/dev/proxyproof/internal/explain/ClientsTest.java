package dev.proxyproof.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.probe.Trial;
import dev.proxyproof.testing.MeasuredTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Holds the data behind remedies to what {@code probe} measured of the real clients. */
class ClientsTest {
  @Test
  void everyMeasuredCellIsWhatTheDataPredicts() throws IOException {
    MeasuredTable table = MeasuredTable.read();
    List<Client> measured = Clients.all().stream().filter(each -> each.column() != null).toList();
    assertThat(measured).hasSize(18);
    List<String> wrong = new ArrayList<>();
    for (Client client : measured) {
      for (Trial trial : Trial.all()) {
        String cell = table.cell(String.valueOf(client.column()), trial.name(), trial.url());
        // Some clients refuse a list, and gRPC a login, that the data does not describe.
        boolean refused =
            cell.equals("none") || (client.httpUrlOnly() && trial.name().contains("credentials"));
        if (!refused && !cell.replaceFirst(" \\(login .*", "").equals(predicted(client, trial))) {
          wrong.add(
              "%s, %s, %s: measured %s".formatted(client.name(), trial.name(), trial.url(), cell));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  private static String predicted(Client client, Trial trial) {
    boolean secure = trial.url().startsWith("https");
    Map<String, String> settings = new HashMap<>();
    settings.put("proxyEnv", "false");
    if (client.http().isEmpty()) {
      for (String scheme : List.of("http", "https")) {
        settings.put(
            "jvm.command." + scheme + ".proxyHost",
            trial.env().getOrDefault(scheme + "_proxy", ""));
      }
      settings.put(
          "jvm.command.http.nonProxyHosts",
          trial.env().getOrDefault("no_proxy", "").replace(',', '|'));
    }
    trial.env().forEach((name, value) -> settings.put("env." + name, value));
    WorkloadProxySettings given =
        new WorkloadProxySettings(settings, client, client.dialect(null, true), null);
    if (!given.hasProxy(secure) || given.exempting(trial.target()) != null) {
      return "direct";
    }
    if (!trial.name().endsWith("=Q")) {
      return "proxy";
    }
    return "HTTPS_PROXY".equals(client.chosen(client.https(), trial.env()))
        ? "proxy (Q)"
        : "proxy (P)";
  }
}
