/** Main classes that embed one proxy each, as a test would. */
@NullMarked
package dev.proxyproof.benchmark.hosts;

import org.jspecify.annotations.NullMarked;
