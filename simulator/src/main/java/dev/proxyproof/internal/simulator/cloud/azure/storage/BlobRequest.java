package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.KeyPage;
import dev.proxyproof.internal.simulator.blob.ObjectKeys;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A request in Blob Storage's terms.
 *
 * @param container empty for a request to the account
 * @param blob empty for a request to a container
 */
record BlobRequest(Request http, String account, String container, String blob) {
  private static final int MAX_DOCUMENT = 8 << 20;
  private static final int MAX_PAGE = 5000;

  static BlobRequest of(Request http, String account) {
    if (!http.scheme().equals("https")) {
      throw new ServiceError(400, "AccountRequiresHttps", "The account does not take http.");
    }
    // Azure reads a backslash as a slash.
    String[] names =
        Urls.decode(http.path()).replace('\\', '/').replaceFirst("^/", "").split("/", 2);
    String blob = names.length > 1 ? names[1] : "";
    if (!blob.isEmpty() && !ObjectKeys.isKey(blob)) {
      throw new ServiceError(400, "OutOfRangeInput", "A blob's name is at most 1024 bytes.");
    }
    return new BlobRequest(http, account, names[0], blob);
  }

  static Response xml(int status, Xml document) {
    return document.response(status, "application/xml", "");
  }

  static ServiceError invalidParameter(String name, String why) {
    return new ServiceError(400, "InvalidQueryParameterValue", name + " " + why + ".")
        .with("QueryParameterName", name);
  }

  static ServiceError missingHeader(String name) {
    return new ServiceError(400, "MissingRequiredHeader", "The request needs " + name + ".")
        .with("HeaderName", name);
  }

  String bucket() {
    return AzureBlobService.bucket(account, container);
  }

  /** Empty when it is not there. */
  String parameter(String name) {
    return http.parameter(name, "");
  }

  /** Versions are dates, and so compare as text. */
  boolean hasVersionFrom(String first) {
    return http.header("x-ms-version", "").compareTo(first) >= 0;
  }

  XmlInput document(String root) throws IOException {
    XmlInput input = XmlInput.parse(http.readBody(MAX_DOCUMENT), root);
    if (input == null) {
      throw new ServiceError(400, "InvalidXmlDocument", "The body is not a " + root + " in XML.");
    }
    return input;
  }

  /** The page of a listing that is asked for, still empty. */
  KeyPage page() {
    String size = http.parameter("maxresults", Integer.toString(MAX_PAGE));
    if (!size.matches("[1-9]\\d{0,9}")) {
      throw invalidParameter("maxresults", "must be above 0");
    }
    return new KeyPage(
        parameter("prefix"),
        parameter("delimiter"),
        after(),
        (int) Math.min(Long.parseLong(size), MAX_PAGE));
  }

  /** The name that the page before ended with. */
  String after() {
    String name = KeyPage.position(parameter("marker"));
    if (name == null) {
      throw invalidParameter("marker", "is not one that a listing gave");
    }
    return name;
  }

  Response listing(KeyPage page, Xml entries) {
    Xml result =
        new Xml("EnumerationResults").attribute("ServiceEndpoint", "https://" + http.host() + "/");
    if (!container.isEmpty()) {
      result.attribute("ContainerName", container);
    }
    for (String echoed : List.of("Prefix", "Marker", "MaxResults", "Delimiter")) {
      result.add(echoed, http.parameter(echoed.toLowerCase(Locale.ROOT)));
    }
    return xml(200, result.add(entries).add("NextMarker", Objects.toString(page.nextToken(), "")));
  }
}
