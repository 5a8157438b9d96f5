package dev.proxyproof.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.schema.ScenarioSchema;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code proxyproof schema}. */
@Command(
    description = "Prints the JSON Schema of scenario files, for editors and linters.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  proxyproof schema > scenario.schema.json",
      "  Then begin a scenario with: # yaml-language-server: $schema=scenario.schema.json"
    })
final class SchemaCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    // JSON is UTF-8, whatever the locale says.
    System.out.write(ScenarioSchema.text().getBytes(UTF_8));
    System.out.flush();
    return Exit.PASSED;
  }
}
