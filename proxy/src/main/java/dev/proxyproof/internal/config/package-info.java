/** Reads YAML and JSON with line numbers, and binds it to immutable records. */
@NullMarked
package dev.proxyproof.internal.config;

import org.jspecify.annotations.NullMarked;
