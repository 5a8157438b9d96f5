package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** A verdict as a JUnit report: a test case for each rule, and two for what no rule covers. */
final class JunitXml {
  private static final String SKIPPED = "skipped";

  /** A test case, which failed or was skipped when it has a message. */
  record Case(String name, @Nullable String message, String type, String detail) {
    static Case skipped(String name, String why) {
      return new Case(name, why, SKIPPED, "");
    }

    private boolean isSkipped() {
      return type.equals(SKIPPED);
    }

    static Case of(String name, List<Finding> errors) {
      return errors.isEmpty()
          ? new Case(name, null, "", "")
          : new Case(
              name,
              errors.get(0).message(),
              EnumNames.of(errors.get(0).code()),
              Finding.text(errors));
    }
  }

  private JunitXml() {}

  static String of(String suite, Verdict verdict) {
    List<Case> cases = verdict.reproduces().isEmpty() ? ruleCases(verdict) : reproduction(verdict);
    return of(suite, cases, Finding.text(verdict.findings()));
  }

  static String of(String suite, List<Case> cases, String output) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      start(xml, 0, "testsuite");
      xml.writeAttribute("name", Printable.of(suite));
      xml.writeAttribute("tests", Integer.toString(cases.size()));
      long failures =
          cases.stream().filter(each -> each.message() != null && !each.isSkipped()).count();
      xml.writeAttribute("failures", Long.toString(failures));
      xml.writeAttribute("errors", "0");
      xml.writeAttribute(SKIPPED, Long.toString(cases.stream().filter(Case::isSkipped).count()));
      for (Case each : cases) {
        write(xml, suite, each);
      }
      start(xml, 1, "system-out");
      xml.writeCharacters(output);
      xml.writeEndElement();
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private static List<Case> ruleCases(Verdict verdict) {
    List<Finding> errors = verdict.errors();
    Map<Integer, List<Finding>> byRule =
        errors.stream().collect(Collectors.groupingBy(Finding::rule));
    List<Case> cases = new ArrayList<>();
    for (int i = 0; i < verdict.rules().size(); i++) {
      String name = "rule " + (i + 1) + ": " + verdict.rules().get(i).rule();
      cases.add(Case.of(name, byRule.getOrDefault(i, List.of())));
    }
    List<Finding> rest = byRule.getOrDefault(Finding.NO_RULE, List.of());
    cases.add(
        Case.of(
            "by default, metadata goes direct and all else through the proxy",
            rest.stream().filter(error -> error.code().isWrongRoute()).toList()));
    cases.add(
        Case.of(
            "the run as a whole",
            rest.stream().filter(error -> !error.code().isWrongRoute()).toList()));
    return cases;
  }

  /** Such a case is meant to break its rules, so only the reproduction is tested. */
  private static List<Case> reproduction(Verdict verdict) {
    List<Case> cases = new ArrayList<>();
    for (FindingCode code : verdict.reproduces()) {
      String word = EnumNames.of(code);
      String message = verdict.notReproduced().contains(code) ? "the run had no " + word : null;
      cases.add(
          new Case(
              "reproduces " + word, message, "not-reproduced", Finding.text(verdict.errors())));
    }
    return cases;
  }

  private static void write(XMLStreamWriter xml, String suite, Case test)
      throws XMLStreamException {
    start(xml, 1, "testcase");
    xml.writeAttribute("classname", Printable.of(suite));
    xml.writeAttribute("name", Printable.of(test.name()));
    if (test.message() != null) {
      start(xml, 2, test.isSkipped() ? SKIPPED : "failure");
      if (!test.isSkipped()) {
        xml.writeAttribute("type", test.type());
      }
      xml.writeAttribute("message", Printable.of(test.message()));
      xml.writeCharacters(test.detail());
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static void start(XMLStreamWriter xml, int depth, String element)
      throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeStartElement(element);
  }
}
