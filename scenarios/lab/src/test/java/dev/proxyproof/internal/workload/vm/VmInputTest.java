package dev.proxyproof.internal.workload.vm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.RunSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VmInputTest {
  private static Definition read(String yaml) {
    return Definition.of(null, Documents.parse(yaml, SourceLocation.named("s.yaml").atLine(1)));
  }

  @Test
  void aVmHasDefaultsOfItsOwn() {
    RunSettings usual = read("run: {vm: {disk: /d}}").scenario().run();
    RunSettings asked =
        read("run: {vm: {disk: /d}, proxyEnv: lower, trust: system, timeout: 1m}").scenario().run();

    assertThat(List.<Object>of(usual.proxyEnv(), usual.trust(), usual.timeout()))
        .isEqualTo(
            List.of(RunSettings.ProxyEnv.FALSE, RunSettings.Trust.PUBLIC, Duration.ofMinutes(10)));
    assertThat(List.<Object>of(asked.proxyEnv(), asked.trust(), asked.timeout()))
        .isEqualTo(
            List.of(RunSettings.ProxyEnv.LOWER, RunSettings.Trust.SYSTEM, Duration.ofMinutes(1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run: {vm: {}}                                  | something to boot
          run: {vm: {disk: /d, append: quiet}}           | go with kernel
          run: {vm: {disk: /d, memory: 2}}               | MiB
          run: {vm: {disk: /d, done: ".*"}}              | matches an empty line
          run: {vm: {disk: /d, failed: "[FAILED"}}       | no regular expression
          run: {vm: {disk: /d}, command: [curl]}         | a workload itself
          run: {vm: {disk: /d}, exit: any}               | reproduces: [workload-failed]
          run: {vm: {disk: /d}, until: expectations}     | until it reports
          run: {vm: {disk: /d}, files: {a: b}}           | cannot read run.files
          {run: {vm: /d}, cloud: {instance: {ipv6: "2001:db8::5"}}} | IPv4 alone
          {run: {vm: /d}, cloud: {provider: none, userData: x}}     | choose a cloud.provider
          """)
  void refusesWhatCouldNotWorkOrWouldLetAFailurePass(String yaml, String message) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("s.yaml:1", message);
  }

  @ParameterizedTest
  @CsvSource({
    "disk, , there is no file",
    "disk, '', is empty",
    "disk, fd377a585a00, compressed with xz",
    "disk, 4b444d56, qemu-img convert",
    "disk, 3c68746d6c3e, boot sector",
    "kernel, 3c68746d6c3e, no Linux kernel"
  })
  void namesWhatAFileIs(String key, String hex, String message, @TempDir Path dir)
      throws IOException {
    Path file = dir.resolve("image");
    if (hex != null) {
      Files.write(file, HexFormat.of().parseHex(hex));
    }
    Definition definition = read("run:\n  vm:\n    " + key + ": " + file);
    BootFiles files =
        new BootFiles(definition.scenario().run().vm(), definition.source().at("run.vm"));

    assertThatThrownBy(files::check)
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("s.yaml:3", message);
  }

  @Test
  void kvmIsTriedOnlyOnAProcessorThatVirtualizes() {
    assertThat(QemuCommand.virtualizes("processor\t: 0\nflags\t\t: fpu vmx sse\n")).isTrue();
    assertThat(QemuCommand.virtualizes("flags\t\t: fpu svm\n")).isTrue();
    assertThat(QemuCommand.virtualizes("flags\t\t: fpu svm_lock hypervisor\n")).isFalse();
  }

  @Test
  void bothCasAndTheProxyVariablesFitThePageThatSystemdReads() {
    String pem = ("A".repeat(64) + "\n").repeat(10);
    Map<String, String> variables = new HashMap<>();
    for (String name : List.of("http_proxy", "https_proxy", "no_proxy")) {
      variables.put(name, "x".repeat(70));
      variables.put(name.toUpperCase(Locale.ROOT), "x".repeat(70));
    }

    assertThat(GuestFiles.credential(List.of(pem, pem), variables))
        .hasSizeLessThan(GuestFiles.MAX_CREDENTIAL);
  }
}
