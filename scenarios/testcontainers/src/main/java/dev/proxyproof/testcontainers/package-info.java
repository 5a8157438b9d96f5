/** The lab as a Testcontainers container, for workloads that are containers themselves. */
@NullMarked
package dev.proxyproof.testcontainers;

import org.jspecify.annotations.NullMarked;
