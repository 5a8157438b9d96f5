/** What an Ignition config says, and the route that each Ignition release gives its fetches. */
@NullMarked
package dev.proxyproof.internal.ignition;

import org.jspecify.annotations.NullMarked;
