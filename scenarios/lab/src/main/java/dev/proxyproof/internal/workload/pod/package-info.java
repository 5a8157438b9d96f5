/** Puts the lab into the pods of a Kubernetes manifest. */
@NullMarked
package dev.proxyproof.internal.workload.pod;

import org.jspecify.annotations.NullMarked;
