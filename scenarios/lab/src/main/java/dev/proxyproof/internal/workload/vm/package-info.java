/** Boots a virtual machine under QEMU in the sandbox. */
@NullMarked
package dev.proxyproof.internal.workload.vm;

import org.jspecify.annotations.NullMarked;
