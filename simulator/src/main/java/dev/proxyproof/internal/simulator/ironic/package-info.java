/** The part of the Ironic API that enrols and deploys a bare-metal node. */
@NullMarked
package dev.proxyproof.internal.simulator.ironic;

import org.jspecify.annotations.NullMarked;
