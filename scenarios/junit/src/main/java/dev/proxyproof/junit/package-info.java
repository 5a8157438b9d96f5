/** Runs JUnit 5 and 6 tests inside a lab, with {@link dev.proxyproof.junit.ProxyLab}. */
@NullMarked
package dev.proxyproof.junit;

import org.jspecify.annotations.NullMarked;
