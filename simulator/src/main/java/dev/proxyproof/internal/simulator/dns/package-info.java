/** Names and the synthetic addresses that stand for them. */
@NullMarked
package dev.proxyproof.internal.simulator.dns;

import org.jspecify.annotations.NullMarked;
