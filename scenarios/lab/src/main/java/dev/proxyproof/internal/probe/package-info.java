/** Measures how a client treats the proxy variables, by running it once for each setting. */
@NullMarked
package dev.proxyproof.internal.probe;

import org.jspecify.annotations.NullMarked;
