/** The AWS Security Token Service. */
@NullMarked
package dev.proxyproof.internal.simulator.sts;

import org.jspecify.annotations.NullMarked;
