/** Plain web sites, spelled out in the scenario. */
@NullMarked
package dev.proxyproof.internal.simulator.web;

import org.jspecify.annotations.NullMarked;
