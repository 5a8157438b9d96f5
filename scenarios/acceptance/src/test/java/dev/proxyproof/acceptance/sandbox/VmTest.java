package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Boots small guests as a user who is not root. */
class VmTest {
  private static final String BOOT = "kernel: vmlinuz, initrd: initrd, memory: 256";

  @TempDir Path dir;

  private Run run(String scenario, Object... arguments) throws Exception {
    return Machine.finish(command(Machine.notRoot(), scenario).and(arguments), dir);
  }

  private Command command(List<String> prefix, String scenario) throws IOException {
    Files.writeString(dir.resolve("scenario.yaml"), scenario);
    return Machine.command(prefix, dir, "scenario.yaml");
  }

  private static String console(Run run) throws IOException {
    return Files.readString(run.folder().resolve("console.log"));
  }

  private static void assertFailed(Run run, String reason) throws IOException {
    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.errors()).contains("workload-failed");
    assertThat(run.verdict().findValuesAsText("message")).anyMatch(each -> each.contains(reason));
  }

  @Test
  void theRealIgnitionBypassesWithTheBrokenStubAndPassesWithTheFixedOne() throws Exception {
    SmallGuest.build(
        dir,
        """
        platform=$(sed 's/.*ignition.platform.id=\\([a-z]*\\).*/\\1/' /proc/cmdline)
        # Debian's Ignition labels what it writes, and this guest has no SELinux.
        mkdir -p /sysroot/etc/selinux; echo SELINUXTYPE=none >/sysroot/etc/selinux/config
        printf '#!/bin/sh\\ncat >/dev/null' >/bin/setfiles; chmod +x /bin/setfiles
        for stage in fetch files; do
          ignition -platform=$platform -stage=$stage -root=/sysroot -log-to-stdout || break
        done
        poweroff -f
        """,
        Needs.tool("ignition/usr/lib/dracut/modules.d/30ignition/ignition"));
    for (String stub : List.of("stub-broken.ign", "stub-fixed.ign")) {
      Files.copy(Needs.root().resolve("examples/ignition").resolve(stub), dir.resolve(stub));
    }

    Run run =
        run(
            """
            network: {direct: open}
            proxy: {auth: {user: ci, password: "p@ss:word"}}
            s3: {buckets: {infra: {objects: {bootstrap.ign: {text: '{"ignition": {"version": "3.2.0"}}'}}}}}
            run: {vm: {%s, append: quiet}}
            expect:
              - {host: 169.254.169.254, route: direct}
              - {host: "*.amazonaws.com", path: /bootstrap.ign, route: proxy}
            cases:
              broken: {cloud: {userData: {template: stub-broken.ign}}}
              fixed: {cloud: {userData: {template: stub-fixed.ign}}}
            """
                .formatted(BOOT));

    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    Run broken = run.inCase("broken");
    assertThat(broken.errors())
        .as(run.err())
        .singleElement()
        .asString()
        .matches("bypass infra\\.s3.*amazonaws\\.com");
    assertThat(broken.verdict().toString())
        .contains("set ignition.proxy.httpProxy")
        .doesNotContain("qemu", "run.proxyEnv");
    Run fixed = run.inCase("fixed");
    assertThat(fixed.verdict().path("passed").asBoolean()).as(run.err()).isTrue();
    assertThat(fixed.verdict().path("blindSpots").toString())
        .contains("which program in the guest");
    assertThat(Machine.attempts(fixed))
        .anyMatch(each -> each.matches("proxy GET infra\\.s3.*:443 served"));
    assertThat(console(fixed)).contains("files passed", "X-Amz-Signature=***");
  }

  @Test
  @Tag("slow")
  void theGuestAgreesWithItsMetadataAndHidesNoAttempt() throws Exception {
    SmallGuest.build(
        dir,
        """
        get() { wget -Y off -qO- --header 'Metadata-Flavor: Google' http://metadata.google.internal/computeMetadata/v1/instance/$1; }
        nic=network-interfaces/0
        echo "told $(get $nic/ip) $(get $nic/mac) $(get $nic/gateway) $(get $nic/dns-servers)"
        echo "has $(ip route get 192.0.2.1 | awk '{print $7}') $(cat /sys/class/net/eth0/address)" \\
          "$(ip route | awk '/default/ {print $3}') $(cut -d' ' -f2 /etc/resolv.conf)"
        cat /sys/class/dmi/id/product_name
        get service-accounts/default/token; echo
        wget -qO- http://web.example.com/; echo
        for target in 10.20.0.1 10.20.0.9 10.20.0.77; do nc $target 8080 </dev/null; done
        nslookup -type=a a.example.com 10.20.0.2
        ping -c1 -W1 10.20.0.1
        ip address add 2001:db8::5/64 dev eth0; ping6 -c1 -W1 2001:db8::9
        { printf 'POST / HTTP/1.0\\r\\nContent-Length: 4000000\\r\\n\\r\\n'; head -c 4000000 /dev/zero; } | nc 10.20.0.50 80
        for host in time.corp.test pool.example.com; do
          timeout 5 bash -c "exec 3<>/dev/udp/$host/123; printf '#%047d' 0 >&3; head -c48 <&3 | wc -c | sed 's/$/ bytes of time/'"
        done
        echo; echo all over
        poweroff -f
        """,
        Path.of("/bin/bash"));

    Run run =
        run(
            """
            cloud: {provider: gcp, instance: {privateIp: 10.20.0.200, mac: "42:01:0a:14:00:c8"}}
            network: {reachable: [10.20.0.50], time: time.corp.test}
            proxy: {auth: {user: ci, password: hunter2}}
            web:
              web.example.com: {/: {text: by the proxy}}
              10.20.0.50: {/: {text: taken}}
            run: {proxyEnv: true, vm: {%s, append: "quiet ipv6.autoconf=0", done: all over}}
            """
                .formatted(BOOT));

    String facts = "10.20.0.200 42:01:0a:14:00:c8 10.20.0.1 169.254.169.254\n";
    assertThat(console(run))
        .contains(
            "told " + facts,
            "has " + facts,
            "Google Compute Engine",
            "by the proxy",
            "taken",
            "48 bytes of time",
            "ya29.c.***");
    assertThat(run.errors()).as(run.err()).isNotEmpty().doesNotContain("workload-failed");
    assertThat(Machine.attempts(run))
        .contains(
            "proxy GET web.example.com:80 served",
            "direct tcp 10.20.0.1:8080 blocked",
            "direct tcp 10.20.0.9:8080 blocked",
            "direct tcp 10.20.0.77:8080 blocked",
            "direct udp 10.20.0.2:53 blocked",
            "direct udp time.corp.test:123 served",
            "direct udp pool.example.com:123 blocked",
            "direct icmp 10.20.0.1:0 blocked");
    assertThat(run.attempts())
        .allMatch(each -> !each.has("process"))
        .anyMatch(each -> each.path("host").asText().equals("2001:db8::9"))
        .filteredOn(each -> !each.path("host").asText().contains(":"))
        .allMatch(each -> each.path("clientAddress").asText().equals("10.20.0.200"));
    assertThat(run.err())
        .contains("the guest's console ended with", "| all over")
        .doesNotContain("hunter2", "qemu");
  }

  @Test
  @Tag("slow")
  void aPanicFailsAlthoughTheKernelEchoesTheWordsForDone() throws Exception {
    SmallGuest.build(dir, "");

    Run run =
        run(
            """
            proxy: {auth: {user: ci, password: hunter2}}
            run: {proxyEnv: true, vm: {kernel: vmlinuz, memory: 256, append: say=ALL-DONE, done: ALL-DONE}}
            expect: [{host: "*", route: none}]
            """);

    assertFailed(run, "Kernel panic");
    assertThat(console(run))
        .contains("say=ALL-DONE", "http://***@proxy.lab.test")
        .doesNotContain("hunter2");
  }

  @Test
  @Tag("slow")
  void aGuestThatPowersOffEarlyFailsAlthoughItsRulesAreMet() throws Exception {
    SmallGuest.build(dir, "wget -qO- http://169.254.169.254/; set -x; : ALL-DONE; poweroff -f");

    Run run =
        run(
            """
            cloud: {provider: openstack}
            run: {vm: {%s, append: quiet, done: ALL-DONE}}
            expect: [{host: 169.254.169.254, route: direct}]
            """
                .formatted(BOOT));

    assertFailed(run, "powered off or rebooted before it reported done");
    assertThat(run.errors()).containsExactly("workload-failed");
    assertThat(run.err()).contains("only quotes the words for done");
  }

  /** A boot sector that says so on the serial port, and halts. */
  private void writeHangingDisk() throws IOException {
    byte[] sector = new byte[1 << 20];
    StringBuilder code = new StringBuilder("baf803");
    "hanging\n".chars().forEach(c -> code.append("b0%02xee".formatted(c)));
    java.nio.ByteBuffer.wrap(sector)
        .put(HexFormat.of().parseHex(code + "faf4ebfd"))
        .putShort(510, (short) 0x55aa);
    Files.write(dir.resolve("a,disk.raw"), sector);
  }

  @Test
  void aGuestThatHangsFailsAtTheTimeLimit() throws Exception {
    Needs.program("qemu-system-x86_64");
    writeHangingDisk();

    Run run =
        run("{run: {vm: 'a,disk.raw'}, expect: [{host: '*', route: none}]}", "--timeout", "3s");

    assertFailed(run, "had not reported done at its time limit");
    assertThat(run.err()).doesNotContain("run.until");
  }

  @Test
  void ctrlCLeavesNoProcess() throws Exception {
    Needs.program("qemu-system-x86_64");
    writeHangingDisk();
    Path console = dir.resolve("out/console.log");
    List<String> prefix = new ArrayList<>(Machine.notRoot());
    prefix.addAll(List.of("env", "--default-signal=INT"));
    Process lab =
        command(prefix, "run: {vm: 'a,disk.raw'}").builder().redirectErrorStream(true).start();
    try {
      while (lab.isAlive()
          && !(Files.exists(console) && Files.readString(console).contains("hanging"))) {
        lab.waitFor(100, TimeUnit.MILLISECONDS);
      }
      List<ProcessHandle> started = lab.descendants().toList();
      assertThat(started).anyMatch(each -> each.info().command().orElse("").contains("qemu"));

      Command.of("sh", "-c", "kill -INT " + lab.pid()).output();

      assertThat(lab.waitFor()).isEqualTo(130);
      assertThat(started).noneMatch(ProcessHandle::isAlive);
    } finally {
      lab.destroyForcibly();
    }
  }

  @Test
  void anImageThatCannotBootIsBadInput() throws Exception {
    Command.of(Needs.program("qemu-img"), "create", "-q", "-f", "qcow2", "blank.qcow2", "8M")
        .in(dir)
        .output();
    Files.write(
        dir.resolve("cut.qcow2"),
        Arrays.copyOf(Files.readAllBytes(dir.resolve("blank.qcow2")), 30));

    Run blank = run("run: {vm: blank.qcow2}");
    Run cut = run("run: {vm: cut.qcow2}");

    assertThat(List.of(blank.exit(), cut.exit())).as(blank.err() + cut.err()).containsOnly(2);
    assertThat(blank.err())
        .contains("scenario.yaml:1", "the firmware cannot boot", "firmware: uefi");
    assertThat(cut.err()).contains("scenario.yaml:1", "QEMU cannot load the image");
  }

  @Test
  void aMissingProgramOrFirmwareIsNamedByItsPackage() throws Exception {
    writeHangingDisk();
    List<String> withoutOvmf =
        List.of(
            "unshare",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs none /usr/share/OVMF && exec \"$@\"",
            "sh");

    Run noQemu =
        Machine.finish(
            command(Machine.without("qemu-system-x86_64"), "run: {vm: 'a,disk.raw'}"), dir);
    Run noOvmf =
        Machine.finish(
            command(withoutOvmf, "run: {vm: {disk: 'a,disk.raw', firmware: uefi}}"), dir);

    assertThat(List.of(noQemu.exit(), noOvmf.exit())).containsOnly(3);
    assertThat(noQemu.err()).contains("apt install qemu-system-x86");
    assertThat(noOvmf.err()).contains("apt install ovmf");
  }

  @Test
  void theMatrixAndDiagnosisRefuseAVm() throws Exception {
    Run diagnose = run("run: {vm: disk.raw}", "--diagnose");
    Run matrix = Machine.finish(Machine.jar(List.of(), dir).and("matrix", "scenario.yaml"), dir);

    assertThat(List.of(diagnose.exit(), matrix.exit())).containsOnly(2);
    assertThat(diagnose.err()).contains("run without it");
    assertThat(matrix.err()).contains("write the networks as cases");
  }
}
