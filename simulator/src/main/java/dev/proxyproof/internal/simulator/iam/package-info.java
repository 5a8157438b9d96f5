/** AWS credentials: who holds them, and whether a request was signed with them. */
@NullMarked
package dev.proxyproof.internal.simulator.iam;

import org.jspecify.annotations.NullMarked;
