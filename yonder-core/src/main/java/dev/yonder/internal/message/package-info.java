/** Active messages, rendezvous for large payloads, and the counts that show quiescence. */
@NullMarked
package dev.yonder.internal.message;

import org.jspecify.annotations.NullMarked;
