package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.base.BadInput;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An Ignition 2.x release, and the behaviour that depends on it. */
public record IgnitionRelease(int minor, int patch) {
  static final IgnitionRelease NEWEST = new IgnitionRelease(26, 0);

  /** Reads {@code 2.14}, {@code 2.14.0} or {@code v2.14.0}. */
  public static IgnitionRelease parse(String text) {
    Matcher form = Pattern.compile("v?2\\.(\\d{1,3})(?:\\.(\\d{1,3}))?").matcher(text.strip());
    int minor = form.matches() ? Integer.parseInt(form.group(1)) : 0;
    if (minor < 3 || minor > NEWEST.minor) {
      throw new BadInput(
          "'"
              + text
              + "' is no known Ignition release; write one from 2.3 to 2."
              + NEWEST.minor
              + ", in quotes if it ends in 0. It is the program's version, not the config's");
    }
    return new IgnitionRelease(minor, form.group(2) == null ? 0 : Integer.parseInt(form.group(2)));
  }

  /** The x of the newest stable config version, 3.x.0, that it reads. */
  public int newestSpec() {
    return (int) IntStream.of(3, 7, 11, 15, 20, 26).filter(first -> minor >= first).count();
  }

  /** Whether an https URL goes to {@code httpProxy} when there is no {@code httpsProxy}. */
  boolean fallsBackToHttpProxy() {
    return minor < 15;
  }

  /** Whether S3 is read with the second AWS SDK, which was handed the config's proxy and CAs. */
  public boolean sharesClientWithS3() {
    return minor >= 23;
  }

  /** Whether it refuses a file at the path of one of the config's systemd units. */
  boolean guardsUnitFiles() {
    return minor >= 15;
  }

  /** Whether it tries Azure's own client first for a blob URL, when on Azure. */
  public boolean hasAzureClient() {
    return minor >= 21;
  }

  @Override
  public String toString() {
    return "2." + minor + "." + patch;
  }
}
