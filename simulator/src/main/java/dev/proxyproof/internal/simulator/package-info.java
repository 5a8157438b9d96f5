/** What lives behind host names. A simulator maps a request to a response and knows no sockets. */
@NullMarked
package dev.proxyproof.internal.simulator;

import org.jspecify.annotations.NullMarked;
