/** The server behind both doors. Start with {@link dev.proxyproof.internal.proxy.Engine}. */
@NullMarked
package dev.proxyproof.internal.proxy;

import org.jspecify.annotations.NullMarked;
