package dev.proxyproof.internal.simulator.shared;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of a document that a client sent. Names match in any namespace. */
public final class XmlInput {
  private static final String MAX_DEPTH = "16";

  private final Element element;

  private XmlInput(Element element) {
    this.element = element;
  }

  /** The root, or null when the document is malformed, has a DTD or has another root. */
  public static @Nullable XmlInput parse(byte[] xml, String root) throws IOException {
    try {
      // The JDK's own parser, not one that the code under test has on its class path.
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
      DocumentBuilder builder = factory.newDocumentBuilder();
      // Without a handler, the parser prints each error.
      builder.setErrorHandler(new DefaultHandler());
      Element element = builder.parse(new ByteArrayInputStream(xml)).getDocumentElement();
      return root.equals(element.getLocalName()) ? new XmlInput(element) : null;
    } catch (SAXException | UnsupportedEncodingException e) {
      return null;
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }

  public String name() {
    return element.getLocalName();
  }

  public List<XmlInput> children(String name) {
    return children().stream().filter(child -> child.name().equals(name)).toList();
  }

  public List<XmlInput> children() {
    List<XmlInput> found = new ArrayList<>();
    for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element named) {
        found.add(new XmlInput(named));
      }
    }
    return found;
  }

  /** The text under the first child of each name in turn, or null when there is no such child. */
  public @Nullable String text(String... path) {
    XmlInput at = this;
    for (String name : path) {
      List<XmlInput> found = at.children(name);
      if (found.isEmpty()) {
        return null;
      }
      at = found.get(0);
    }
    return at.element.getTextContent();
  }
}
