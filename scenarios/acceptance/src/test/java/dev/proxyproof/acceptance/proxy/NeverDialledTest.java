package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a namespace where a decoy answers at every address, so that any dial would be seen. */
class NeverDialledTest {
  private static final String ORDINARY = "192.0.2.1";
  private static final List<String> REFUSED =
      List.of(
          "169.254.169.254",
          "169.254.170.2",
          "2852039166",
          "0xA9FEA9FE",
          "0251.0376.0251.0376",
          "0xa9.254.0251.254",
          "169.254.43518",
          "169.16689662",
          "169.254.169.254.",
          "[::ffff:169.254.169.254]",
          "[0:0:0:0:0:FFFF:a9fe:a9fe]",
          "[64:ff9b::a9fe:a9fe]",
          "[fd00:ec2::254]",
          "168.63.129.16",
          "100.100.100.200",
          "Metadata.Google.Internal.",
          "alias.test");

  @Test
  void metadataIsRefusedWhateverIsListed(@TempDir Path dir) throws Exception {
    Needs.sealed();
    Files.writeString(
        dir.resolve("scenario.yaml"),
        """
        cloud: {provider: none}
        proxy:
          upstream: ["*", 0.0.0.0/0, "::/0", 169.254.169.254, alias.test]
          resolve: {alias.test: 169.254.169.254}
        """);
    String python = Needs.program("python3");

    Command.Result result =
        Command.of("unshare", "-Urn", python, Fixtures.scripts().resolve("decoy.py"))
            .and(Needs.program("ip"))
            .and(Command.proxyproof("run", "scenario.yaml", "--").builder().command().toArray())
            .and(python, Fixtures.scripts().resolve("spell.py"), ORDINARY)
            .and(REFUSED.toArray())
            .in(dir)
            .run();

    assertThat(result.out().lines())
        .as(result.err())
        .contains(ORDINARY + " 200 200")
        .containsAll(REFUSED.stream().map(host -> host + " 403 403").toList())
        .filteredOn(line -> line.startsWith("dialled"))
        .containsOnly("dialled " + ORDINARY);
  }
}
