/** Payloads above the eager limit, which move once their receiver has a buffer for them. */
@NullMarked
package dev.yonder.internal.protocol.rendezvous;

import org.jspecify.annotations.NullMarked;
