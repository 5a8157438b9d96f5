package dev.proxyproof.internal.simulator.shared;

import dev.proxyproof.internal.http.Response;
import org.jspecify.annotations.Nullable;

/** An element of a response, under construction. */
public final class Xml {
  private final String name;
  private final StringBuilder attributes = new StringBuilder();
  private final StringBuilder content = new StringBuilder();

  public Xml(String name) {
    this.name = name;
  }

  /** Adds a child with this text, unless the value is null. */
  public Xml add(String child, @Nullable Object value) {
    return value == null ? this : add(new Xml(child).text(value.toString()));
  }

  public Xml add(Xml child) {
    child.appendTo(content, "");
    return this;
  }

  public Xml attribute(String key, String value) {
    attributes
        .append(' ')
        .append(key)
        .append("=\"")
        .append(new Xml(key).text(value).content)
        .append('"');
    return this;
  }

  public Xml text(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '&' -> content.append("&amp;");
        case '<' -> content.append("&lt;");
        case '>' -> content.append("&gt;");
        case '"' -> content.append("&quot;");
        default -> content.append(c < ' ' ? "&#x" + Integer.toHexString(c) + ";" : c);
      }
    }
    return this;
  }

  /** A response with this element as its document. The namespace may be empty. */
  public Response response(int status, String contentType, String namespace) {
    return Response.of(status, contentType, document(namespace));
  }

  public String document(String namespace) {
    StringBuilder document = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    appendTo(document, namespace.isEmpty() ? "" : " xmlns=\"" + namespace + "\"");
    return document.toString();
  }

  private void appendTo(StringBuilder out, String namespace) {
    out.append('<').append(name).append(namespace).append(attributes).append('>');
    out.append(content).append("</").append(name).append('>');
  }
}
