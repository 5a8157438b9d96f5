/** The kinds of customer network that a matrix lays over a scenario. */
@NullMarked
package dev.proxyproof.internal.networks;

import org.jspecify.annotations.NullMarked;
