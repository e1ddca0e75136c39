/** Atomic updates of native memory that processes share, by CPU atomics or under striped locks. */
@NullMarked
package dev.yonder.internal.memory.atomic;

import org.jspecify.annotations.NullMarked;
