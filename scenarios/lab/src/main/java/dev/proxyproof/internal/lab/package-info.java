/**
 * Puts the engine and the simulators together. Every placement and front end drives a {@link
 * dev.proxyproof.internal.lab.LabCore}.
 */
@NullMarked
package dev.proxyproof.internal.lab;

import org.jspecify.annotations.NullMarked;
