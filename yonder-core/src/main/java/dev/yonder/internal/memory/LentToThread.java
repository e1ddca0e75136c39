package dev.yonder.internal.memory;

import java.lang.foreign.MemorySegment;

/** A thread whose user's code is shown memory that ends when that code returns, as a handler is its payload. */
public interface LentToThread {
    boolean endsWithCall(MemorySegment memory);
}
