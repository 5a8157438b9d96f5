package dev.proxyproof.internal.placement.jvm;

import dev.proxyproof.internal.net.Hosts;
import java.lang.StackWalker.StackFrame;
import java.net.URL;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the line of the user's code that caused a connection. */
final class CallSites {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final int MAX_FRAMES = 128;
  private static final int MAX_HOSTS = 4096;

  /** Library packages. Classes in a folder, not a jar, always count as the user's. */
  private static final List<String> LIBRARIES =
      List.of(
          """
          okhttp3 okio retrofit2 feign kotlin kotlinx scala groovy org.codehaus.groovy reactor
          org.apache.hc org.apache.http org.apache.commons org.apache.maven org.eclipse.jetty
          org.glassfish org.springframework org.asynchttpclient org.reactivestreams org.junit
          org.assertj org.gradle worker.org.gradle com.intellij software.amazon com.amazonaws
          com.azure com.microsoft.aad com.google.api com.google.auth com.google.cloud
          com.google.common com.linecorp.armeria io.grpc io.vertx io.fabric8 io.ktor
          """
              .split("\\s+"));

  private static final ClassValue<Boolean> IN_FOLDER =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          URL location = source == null ? null : source.getLocation();
          return location != null
              && location.getProtocol().equals("file")
              && location.getPath().endsWith("/");
        }
      };

  /** By host: the last stack on which the user's code named it, innermost first. */
  private final Map<String, List<StackFrame>> mentions = new ConcurrentHashMap<>();

  /** Remembers where the user's code named a host, in case a pool's thread connects to it later. */
  void mention(@Nullable Object host) {
    if (host instanceof String text && !text.isEmpty() && !Hosts.isLoopback(text)) {
      List<StackFrame> frames = frames();
      int user = userFrame(frames);
      String name = Hosts.normalize(text);
      // A frame from a jar may be an unlisted library's, so it never replaces one from a folder.
      if (user >= 0 && (isProjectCode(frames.get(user)) || !hasProjectCode(mentions.get(name)))) {
        if (mentions.size() >= MAX_HOSTS) {
          forget();
        }
        mentions.put(name, frames.subList(0, user + 1));
      }
    }
  }

  void forget() {
    mentions.clear();
  }

  /** The user's frame that last named the host, or nothing. */
  List<String> lastFramesNaming(String host) {
    List<StackFrame> frames = mentions.get(host);
    return frames == null ? List.of() : List.of(text(frames.get(frames.size() - 1)));
  }

  /** The user's frame, then those that it called, down to the connect. */
  List<String> stack(String host) {
    List<StackFrame> frames = frames();
    int user = userFrame(frames);
    List<StackFrame> mentioned = mentions.get(host);
    if (mentioned != null && (user < 0 || (hasProjectCode(mentioned) && !hasProjectCode(frames)))) {
      frames.addAll(mentioned);
    } else {
      frames = frames.subList(0, (user >= 0 ? user : outermostClient(frames)) + 1);
    }
    Collections.reverse(frames);
    return frames.stream().limit(MAX_FRAMES).map(CallSites::text).toList();
  }

  /** The class that called the JDK's patched code. */
  static String innermostBeyondTheJdk() {
    return WALKER.walk(
        frames ->
            frames
                .dropWhile(CallSites::isOurs)
                .filter(frame -> !isJdk(frame))
                .map(StackFrame::getClassName)
                .findFirst()
                .orElse(""));
  }

  /** The user's frame on this thread, or else the library's entry point. */
  static String userLine() {
    List<StackFrame> frames = frames();
    int user = userFrame(frames);
    return text(frames.get(user >= 0 ? user : outermostClient(frames)));
  }

  static boolean isDatagramConnect() {
    return isCalledBy("sun.nio.ch.DatagramChannelImpl", "connect");
  }

  static boolean isLocalHostLookUp() {
    return isCalledBy("java.net.InetAddress", "getLocalHost");
  }

  private static boolean isCalledBy(String className, String method) {
    return WALKER.walk(
        frames ->
            frames
                .dropWhile(CallSites::isOurs)
                .limit(4)
                .anyMatch(
                    f -> f.getClassName().equals(className) && f.getMethodName().equals(method)));
  }

  private static List<StackFrame> frames() {
    return WALKER.walk(
        frames -> frames.filter(f -> !isOurs(f)).collect(Collectors.toCollection(ArrayList::new)));
  }

  /**
   * The innermost frame of the project under test: compiled into a folder, or in a jar of the same
   * organisation, as a sibling module is. Failing that, the first that is no known library's.
   */
  private static int userFrame(List<StackFrame> frames) {
    String organisation =
        frames.stream()
            .filter(CallSites::isProjectCode)
            .findFirst()
            .map(frame -> frame.getClassName().replaceFirst("^(\\w+\\.\\w+\\.).*", "$1"))
            .orElse("");
    for (int i = 0; i < frames.size(); i++) {
      StackFrame frame = frames.get(i);
      if (isProjectCode(frame)
          || (frame.getClassName().startsWith(organisation) && !isLibrary(frame))) {
        return i;
      }
    }
    return -1;
  }

  /** The client library's entry point, which is shown when the stack has no user frame. */
  private static int outermostClient(List<StackFrame> frames) {
    int index = frames.size() - 1;
    while (index > 0 && frames.get(index).getClassName().matches("java\\.(lang|util)\\..*")) {
      index--;
    }
    return index;
  }

  private static boolean hasProjectCode(@Nullable List<StackFrame> frames) {
    return frames != null && frames.stream().anyMatch(CallSites::isProjectCode);
  }

  private static boolean isProjectCode(StackFrame frame) {
    return IN_FOLDER.get(frame.getDeclaringClass());
  }

  private static boolean isLibrary(StackFrame frame) {
    String name = frame.getClassName();
    return isJdk(frame)
        || name.contains(".netty.")
        || LIBRARIES.stream().anyMatch(library -> name.startsWith(library + "."));
  }

  private static boolean isJdk(StackFrame frame) {
    ClassLoader loader = frame.getDeclaringClass().getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  private static boolean isOurs(StackFrame frame) {
    return frame.getClassName().startsWith("dev.proxyproof.internal.");
  }

  private static String text(StackFrame frame) {
    return new StackTraceElement(
            frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }
}
