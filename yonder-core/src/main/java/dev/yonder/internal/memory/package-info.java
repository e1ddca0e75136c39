/** Pooled buffers, and loans of a caller's memory to other threads. */
@NullMarked
package dev.yonder.internal.memory;

import org.jspecify.annotations.NullMarked;
