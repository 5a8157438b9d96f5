/** The built-in workload: Ignition's fetch stage, making real requests to the lab over loopback. */
@NullMarked
package dev.proxyproof.internal.fetch;

import org.jspecify.annotations.NullMarked;
