package dev.proxyproof.internal.networks;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.BundledFiles;
import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The networks in the jar, and after them a user's own. */
public final class Networks {
  private static final String SCENARIO = "scenario";

  private final Map<String, Network> byName = new LinkedHashMap<>();

  /** Takes files of further networks. One with a built-in name takes that one's place. */
  public Networks(List<Node> own) {
    add(
        Documents.parse(
            BundledFiles.text(Networks.class, "networks.yaml"),
            SourceLocation.named("the built-in networks")));
    own.forEach(this::add);
  }

  private void add(Node document) {
    if (document.values().isEmpty()) {
      throw new BadInput(
          document.place(), "a file of networks is a map, from each network's name to its keys");
    }
    document.values().forEach((name, keys) -> byName.put(name, read(name, keys)));
  }

  private static Network read(String name, Node keys) {
    // The name becomes a folder under --out, and a word of --only.
    if (!name.matches("[a-z0-9][a-z0-9_-]{0,59}")) {
      throw new BadInput(
          keys.place(), "name a network with up to 60 lower-case letters, digits, - and _");
    }
    if (!(keys.field(SCENARIO) instanceof Node.Mapping overlay)) {
      throw new BadInput(
          keys.place(),
          "a network needs 'scenario', with the keys that stage it, like scenario: {proxy: {tls: true}}");
    }
    return new Network(name, Binder.bind(keys.with(SCENARIO, null), Network.About.class), overlay);
  }

  /** Those that the first list names, or all if it is empty, without those of the second. */
  public List<Network> choose(
      List<String> only, SourceLocation onlySource, List<String> skip, SourceLocation skipSource) {
    only.forEach(name -> named(name, onlySource));
    skip.forEach(name -> named(name, skipSource));
    List<Network> chosen =
        all().stream()
            .filter(
                each ->
                    (only.isEmpty() || only.contains(each.name())) && !skip.contains(each.name()))
            .toList();
    if (chosen.isEmpty()) {
      throw new BadInput(
          skipSource, "no network is left to run; 'proxyproof matrix --list' shows them all");
    }
    return chosen;
  }

  public Network plain() {
    return Objects.requireNonNull(byName.get(Network.PLAIN));
  }

  public List<Network> all() {
    return List.copyOf(byName.values());
  }

  /** An unknown name is an error at its source. */
  public Network named(String name, SourceLocation source) {
    Network network = byName.get(name);
    if (network == null) {
      throw new BadInput(
          source,
          "there is no network '"
              + Secrets.masked(name)
              + "'; "
              + Spelling.suggest(name, List.copyOf(byName.keySet())));
    }
    return network;
  }
}
