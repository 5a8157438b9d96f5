package dev.proxyproof.internal.simulator.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.iam.AwsError;
import dev.proxyproof.internal.simulator.iam.Digests;
import dev.proxyproof.internal.simulator.iam.Xml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** S3's XML, in and out. */
final class S3Xml {
  private static final String NAMESPACE = "http://s3.amazonaws.com/doc/2006-03-01/";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private S3Xml() {}

  static Response ok(Xml result) {
    return result.response(200, "application/xml", NAMESPACE);
  }

  static String time(Instant time) {
    return TIME.format(time);
  }

  /** All buckets have one owner. */
  static Xml owner(String element) {
    return new Xml(element).add("ID", Digests.sha256Hex("proxyproof".getBytes(UTF_8)));
  }

  /** The root of a request's document, which must have this name and no DTD. */
  static Element parse(byte[] xml, String root) throws IOException {
    try {
      // The JDK's own parser, not one that the code under test has on its class path.
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", "16");
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      Element element = builder.parse(new ByteArrayInputStream(xml)).getDocumentElement();
      if (!root.equals(element.getLocalName())) {
        throw malformed();
      }
      return element;
    } catch (SAXException | java.io.UnsupportedEncodingException e) {
      throw malformed();
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }

  static List<Element> children(Element parent, String name) {
    List<Element> found = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element element && name.equals(element.getLocalName())) {
        found.add(element);
      }
    }
    return found;
  }

  static @Nullable String text(Element parent, String name) {
    List<Element> found = children(parent, name);
    return found.isEmpty() ? null : found.get(0).getTextContent();
  }

  static String requiredText(Element parent, String name) {
    String text = text(parent, name);
    if (text == null || text.isEmpty()) {
      throw malformed();
    }
    return text;
  }

  static AwsError malformed() {
    return new AwsError(400, "MalformedXML", "The XML is not well-formed, or not of S3's schema.");
  }
}
