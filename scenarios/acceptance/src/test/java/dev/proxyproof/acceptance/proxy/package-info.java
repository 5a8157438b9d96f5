/** The proxy under real clients, and beside Squid. */
@NullMarked
package dev.proxyproof.acceptance.proxy;

import org.jspecify.annotations.NullMarked;
