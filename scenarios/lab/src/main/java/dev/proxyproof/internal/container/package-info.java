/** The lab in a container: its image, what is handed to it, and {@code run.image}. */
@NullMarked
package dev.proxyproof.internal.container;

import org.jspecify.annotations.NullMarked;
