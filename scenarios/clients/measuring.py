"""What the scripts that measure clients have in common."""
import os
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROXYPROOF = os.environ.get("PROXYPROOF", str(ROOT / "proxyproof"))

URLLIB = "import sys, urllib.request as u; u.urlopen(sys.argv[1])"
# Runs java with the lower-case variables as properties, and with pipes for commas.
PROPERTIES = """for scheme in http https; do
  eval url='$'${scheme}_proxy
  at=${url##*[/@]}
  [ -z "$at" ] || set -- -D$scheme.proxyHost="${at%:*}" -D$scheme.proxyPort="${at#*:}" "$@"
done
exec java -Dhttp.nonProxyHosts="$(printf %s "$no_proxy" | tr , '|')" "$@"
"""


def version(*command):
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return re.search(r"\d+(\.\d+)+", said)[0]


def build_fetchers(work):
    """Gives the Go program, and the arguments that make java run the JDK's."""
    subprocess.run(["go", "build", "-o", work / "fetch", HERE / "fetch.go"], check=True)
    subprocess.run(["javac", "-d", work, HERE / "Fetch.java"], check=True)
    return work / "fetch", ["-XX:TieredStopAtLevel=1", "-cp", work, "Fetch"]


def write_table(page, head, rows):
    """Replaces the page's first table whose head starts as this one does."""
    old = rf"(?m)^\| {re.escape(head[0])} \|.*\n(?:\|.*\n)*"
    before, after = re.split(old, page.read_text(), maxsplit=1)
    lines = ("| " + " | ".join(row) + " |\n" for row in [head, ["---"] * len(head), *rows])
    page.write_text(before + "".join(lines) + after)
