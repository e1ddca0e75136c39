package dev.yonder.internal.memory;

import java.lang.foreign.MemorySegment;

/** A thread that runs user code with memory that is valid only until that code returns, such as a handler's payload. */
public interface LentToThread {
    boolean endsWithCall(MemorySegment memory);
}
