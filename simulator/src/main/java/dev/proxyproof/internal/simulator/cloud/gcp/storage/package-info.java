/** Google Cloud Storage, through its JSON and XML APIs. */
@NullMarked
package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import org.jspecify.annotations.NullMarked;
