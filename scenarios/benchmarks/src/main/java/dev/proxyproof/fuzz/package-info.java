/** Jazzer targets for our own parsers. The script {@code fuzz} in this module runs them. */
@NullMarked
package dev.proxyproof.fuzz;

import org.jspecify.annotations.NullMarked;
