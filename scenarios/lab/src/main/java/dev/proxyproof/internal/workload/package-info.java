/** What a workload is given in every placement: variables, JVM properties, trust and files. */
@NullMarked
package dev.proxyproof.internal.workload;

import org.jspecify.annotations.NullMarked;
