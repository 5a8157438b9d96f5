/** The object store behind S3, Azure Blob and Cloud Storage, and ranged and conditional reads. */
@NullMarked
package dev.proxyproof.internal.simulator.blob;

import org.jspecify.annotations.NullMarked;
