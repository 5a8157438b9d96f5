/** Real clients against the metadata services. */
@NullMarked
package dev.proxyproof.acceptance.metadata;

import org.jspecify.annotations.NullMarked;
