/** The instance, and the metadata services of four clouds that describe it. */
@NullMarked
package dev.proxyproof.internal.simulator.metadata;

import org.jspecify.annotations.NullMarked;
