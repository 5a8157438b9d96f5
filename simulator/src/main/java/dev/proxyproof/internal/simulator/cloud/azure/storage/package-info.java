/** Azure Blob Storage. */
@NullMarked
package dev.proxyproof.internal.simulator.cloud.azure.storage;

import org.jspecify.annotations.NullMarked;
