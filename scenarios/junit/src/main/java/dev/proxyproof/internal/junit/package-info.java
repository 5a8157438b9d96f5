/** What stands behind the JUnit extension: the session's lab, and the reports of failed tests. */
@NullMarked
package dev.proxyproof.internal.junit;

import org.jspecify.annotations.NullMarked;
