/** Ignition configs, and the Machine Config Server that hands them out. */
@NullMarked
package dev.proxyproof.internal.simulator.ignition;

import org.jspecify.annotations.NullMarked;
