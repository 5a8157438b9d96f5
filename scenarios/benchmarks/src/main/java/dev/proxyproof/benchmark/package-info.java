/** The benchmark and the soak run. Start with {@link dev.proxyproof.benchmark.Benchmark}. */
@NullMarked
package dev.proxyproof.benchmark;

import org.jspecify.annotations.NullMarked;
