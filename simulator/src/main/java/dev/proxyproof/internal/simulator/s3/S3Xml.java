package dev.proxyproof.internal.simulator.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;

/** S3's XML, in and out. */
final class S3Xml {
  private static final String NAMESPACE = "http://s3.amazonaws.com/doc/2006-03-01/";

  private S3Xml() {}

  static Response ok(Xml result) {
    return result.response(200, "application/xml", NAMESPACE);
  }

  static byte[] bytes(Xml document) {
    return document.document(NAMESPACE).getBytes(UTF_8);
  }

  /** All buckets have one owner. */
  static Xml owner(String element) {
    return new Xml(element).add("ID", Digests.sha256Hex("proxyproof".getBytes(UTF_8)));
  }

  /** The root of a request's document, which must have this name and no DTD. */
  static XmlInput parse(byte[] xml, String root) throws IOException {
    XmlInput input = XmlInput.parse(xml, root);
    if (input == null) {
      throw malformed();
    }
    return input;
  }

  static String requiredText(XmlInput parent, String name) {
    String text = parent.text(name);
    if (text == null || text.isEmpty()) {
      throw malformed();
    }
    return text;
  }

  static ServiceError malformed() {
    return new ServiceError(
        400, "MalformedXML", "The XML is not well-formed, or not of S3's schema.");
  }
}
