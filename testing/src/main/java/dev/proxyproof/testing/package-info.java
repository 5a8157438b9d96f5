/** What this project's own tests share. It is not published. */
@NullMarked
package dev.proxyproof.testing;

import org.jspecify.annotations.NullMarked;
