/** Finds a fix by running the workload again with other settings. */
@NullMarked
package dev.proxyproof.internal.diagnose;

import org.jspecify.annotations.NullMarked;
