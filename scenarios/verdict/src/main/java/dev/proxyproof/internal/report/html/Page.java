package dev.proxyproof.internal.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BundledFiles;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.verdict.Finding;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The HTML around the data, with the style and the scripts inlined. */
final class Page {
  private static final List<String> SCRIPTS =
      List.of(
          "dom",
          "model",
          "verdict",
          "routes",
          "timeline",
          "filter",
          "rows",
          "journal",
          "cases",
          "matrix",
          "live",
          "main");

  private final boolean live;
  private final String template = resource("page.html");
  private final String style = resource("page.css");
  private final String script;
  private final String policy;

  Page(boolean live) {
    this.live = live;
    StringBuilder scripts = new StringBuilder("'use strict';\n");
    for (String name : SCRIPTS) {
      scripts.append(resource(name + ".js"));
    }
    script = scripts.toString();
    policy =
        String.join(
            "; ",
            "default-src 'none'",
            "connect-src " + (live ? "'self'" : "'none'"),
            "img-src data:",
            "style-src " + hash(style),
            "script-src " + hash(script),
            "base-uri 'none'",
            "form-action 'none'",
            "require-trusted-types-for 'script'");
  }

  /** The Content-Security-Policy: only this style and script, and no HTML built from strings. */
  String policy() {
    return policy;
  }

  /** All that comes before the data. */
  String opening(String title, List<HtmlReport.Run> runs) {
    return fill(
        template.substring(0, template.indexOf("{{data}}")),
        Map.of("policy", policy, "style", style, "title", escape(title), "text", plainText(runs)));
  }

  String closing() {
    return (live ? "null" : "")
        + fill(template.split("\\{\\{data}}", 2)[1], Map.of("script", script));
  }

  /** In one pass, so that a value is never taken for a placeholder. */
  private static String fill(String text, Map<String, String> values) {
    StringBuilder filled = new StringBuilder();
    String[] parts = text.split("\\{\\{|}}", -1);
    for (int i = 0; i < parts.length; i++) {
      filled.append(i % 2 == 0 ? parts[i] : values.get(parts[i]));
    }
    return filled.toString();
  }

  /** The text that is shown where scripts are blocked, as on many CI servers. */
  private static String plainText(List<HtmlReport.Run> runs) {
    StringBuilder text = new StringBuilder();
    for (HtmlReport.Run run : runs) {
      String name = run.definition().caseName();
      text.append(name == null ? "" : name + ": ");
      text.append(run.verdict().word()).append("  ").append(run.verdict().summary()).append("\n\n");
      text.append(Finding.text(run.verdict().findings())).append("\n\n");
    }
    return escape(text.toString().strip());
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String hash(String text) {
    byte[] digest = Digests.named("SHA-256").digest(text.getBytes(UTF_8));
    return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
  }

  /** A browser hashes the text after it has dropped carriage returns. */
  private static String resource(String name) {
    return BundledFiles.text(Page.class, name).replace("\r", "");
  }
}
