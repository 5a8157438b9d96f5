/** The control API of a standalone lab, and its client. */
@NullMarked
package dev.proxyproof.internal.control;

import org.jspecify.annotations.NullMarked;
