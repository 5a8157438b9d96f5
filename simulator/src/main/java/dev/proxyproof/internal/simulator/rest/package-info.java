/**
 * What the JSON APIs share: documents that are read and changed by path, and where an API listens.
 */
@NullMarked
package dev.proxyproof.internal.simulator.rest;

import org.jspecify.annotations.NullMarked;
