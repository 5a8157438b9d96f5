/** The exceptions that a caller may want to tell apart. */
@NullMarked
package dev.proxyproof.error;

import org.jspecify.annotations.NullMarked;
