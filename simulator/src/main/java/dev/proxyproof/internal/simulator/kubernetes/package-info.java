/** The part of the Kubernetes API through which nodes join a cluster. */
@NullMarked
package dev.proxyproof.internal.simulator.kubernetes;

import org.jspecify.annotations.NullMarked;
