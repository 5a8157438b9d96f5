/** Container registries that serve OCI image layouts, with their token hosts and blob hosts. */
@NullMarked
package dev.proxyproof.internal.simulator.registry;

import org.jspecify.annotations.NullMarked;
