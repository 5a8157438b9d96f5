/**
 * Records what real hosts answer, and serves it again. {@link
 * dev.proxyproof.internal.simulator.replay.RecordingIndex} is the format between the two.
 */
@NullMarked
package dev.proxyproof.internal.simulator.replay;

import org.jspecify.annotations.NullMarked;
