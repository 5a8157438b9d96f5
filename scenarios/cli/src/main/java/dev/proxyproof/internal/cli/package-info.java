/** The command line. {@link dev.proxyproof.internal.cli.Main} loads one class for each command. */
@NullMarked
package dev.proxyproof.internal.cli;

import org.jspecify.annotations.NullMarked;
