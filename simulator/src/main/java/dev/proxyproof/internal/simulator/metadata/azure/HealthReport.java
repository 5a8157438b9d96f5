package dev.proxyproof.internal.simulator.metadata.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * What a guest tells WireServer about its provisioning.
 *
 * @param summary the state and sub-status, without the free text, which may quote secrets
 */
record HealthReport(String incarnation, String containerId, String instanceId, String summary) {
  private static final Set<String> FIELDS =
      Set.of("GoalStateIncarnation", "ContainerId", "InstanceId", "State", "SubStatus");

  /** Null when the body is not such a report. */
  static @Nullable HealthReport read(byte[] body) {
    Map<String, String> fields;
    try {
      fields = fields(body);
    } catch (XMLStreamException e) {
      return null;
    }
    String state = fields.getOrDefault("State", "");
    if (!state.equals("Ready") && !state.equals("NotReady")) {
      return null;
    }
    String detail = fields.getOrDefault("SubStatus", "");
    return new HealthReport(
        fields.getOrDefault("GoalStateIncarnation", ""),
        fields.getOrDefault("ContainerId", ""),
        fields.getOrDefault("InstanceId", ""),
        detail.matches("\\w{1,64}") ? state + " (" + detail + ")" : state);
  }

  private static Map<String, String> fields(byte[] body) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    // Given bytes that are not UTF-8, the JDK's parser would print to standard error.
    String text = new String(body, UTF_8).replaceFirst("^\\uFEFF", "");
    XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(text));
    Map<String, String> fields = new HashMap<>();
    while (reader.hasNext()) {
      if (reader.next() == XMLStreamReader.START_ELEMENT
          && FIELDS.contains(reader.getLocalName())) {
        fields.put(reader.getLocalName(), reader.getElementText().strip());
      }
    }
    return fields;
  }
}
