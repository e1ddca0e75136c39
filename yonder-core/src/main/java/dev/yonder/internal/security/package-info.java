/**
 * Proofs of a job's secret, and TLS that is bound to them. A connection in the clear loads none of the classes whose
 * names start with {@code Tls}, and so none of the JDK's TLS.
 */
@NullMarked
package dev.yonder.internal.security;

import org.jspecify.annotations.NullMarked;
