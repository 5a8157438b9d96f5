package dev.proxyproof.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * In place of {@code @Test}: runs a test once in each kind of customer network, or once for each
 * case of a scenario. Each is laid over the {@link ProxyLab} of the method or its class, if there
 * is one.
 *
 * <pre>
 * &#64;ProxyMatrix(skip = {"pac-only", "negotiate"})
 * void downloads(Lab lab) {
 *   lab.update(s -&gt; s.page("https://example.com/a", "hello"));
 *   assertEquals("hello", new Downloader().get("https://example.com/a"));
 * }
 * </pre>
 *
 * <p>In a network the verdict is strict, unless the network is meant to refuse fetches. A test that
 * gave its network no reason, such as one without TLS under interception, counts as skipped.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@TestTemplate
@ExtendWith({ProxyLabExtension.class, ProxyMatrixExtension.class})
@ResourceLock(Resources.GLOBAL)
@Execution(ExecutionMode.SAME_THREAD)
public @interface ProxyMatrix {
  /**
   * Chooses the networks.
   *
   * @return names from {@code proxyproof matrix --list}; empty for all but {@code block-page}, in
   *     which a right program throws
   */
  String[] only() default {};

  /**
   * Leaves networks out.
   *
   * @return their names
   */
  String[] skip() default {};

  /**
   * Says whether the JVM gets proxy properties and a trust store with the corporate CA. By default
   * it gets only the variables, as from a site.
   *
   * @return true where your customers set the JVM's options themselves
   */
  boolean jvmSettings() default false;

  /**
   * Runs the cases of a scenario file, in place of the networks. It is looked for as {@link
   * ProxyLab#value} is.
   *
   * @return a resource name or a path; empty for the networks
   */
  String cases() default "";
}
