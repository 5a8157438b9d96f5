/** Runs one workload in each kind of customer network. */
@NullMarked
package dev.proxyproof.internal.matrix;

import org.jspecify.annotations.NullMarked;
