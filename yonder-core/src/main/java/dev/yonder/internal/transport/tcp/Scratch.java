package dev.yonder.internal.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Native memory seen both ways. It belongs to no arena that can be closed, so a channel uses it without the two atomic
 * updates that a shared arena costs.
 */
record Scratch(ByteBuffer buffer, MemorySegment memory) {
    static Scratch allocate(int bytes) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes);
        return new Scratch(buffer, MemorySegment.ofBuffer(buffer));
    }

    /** The buffer, set to cover a range. */
    ByteBuffer range(int from, int to) {
        return buffer.limit(to).position(from);
    }
}
