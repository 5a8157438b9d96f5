/**
 * In-JVM capture: patches the JDK's look-ups and connects so that they come to the lab. Start with
 * {@link dev.proxyproof.internal.agent.JvmCapture}.
 */
@NullMarked
package dev.proxyproof.internal.agent;

import org.jspecify.annotations.NullMarked;
