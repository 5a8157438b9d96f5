/** Nova's metadata service. */
@NullMarked
package dev.proxyproof.internal.simulator.metadata.openstack;

import org.jspecify.annotations.NullMarked;
