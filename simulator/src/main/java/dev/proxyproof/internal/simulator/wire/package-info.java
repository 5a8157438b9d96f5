/** The formats that several clouds share: hashes, times, XML and byte ranges. */
@NullMarked
package dev.proxyproof.internal.simulator.wire;

import org.jspecify.annotations.NullMarked;
