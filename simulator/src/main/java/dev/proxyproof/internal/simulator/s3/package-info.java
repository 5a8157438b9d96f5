/** Amazon S3, as bootstrap tools use it. */
@NullMarked
package dev.proxyproof.internal.simulator.s3;

import org.jspecify.annotations.NullMarked;
