package dev.yonder.internal.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Fills one reserved frame in place: the header words, then the payload, then {@link #end}. A frame that is not ended,
 * because reading its payload threw, leaves no trace.
 */
public abstract sealed class FrameWriter permits Outbox, Spill {
    MemorySegment memory = MemorySegment.NULL;
    long cursor;
    long prefix;

    final void open(long offset, long framePrefix) {
        memory.set(JAVA_LONG_UNALIGNED, offset, framePrefix);
        cursor = offset + Frame.PREFIX_BYTES;
        prefix = framePrefix;
    }

    public final FrameWriter word(long value) {
        memory.set(JAVA_LONG_UNALIGNED, cursor, value);
        cursor += Long.BYTES;
        return this;
    }

    public final FrameWriter payload(MemorySegment source, long offset, long bytes) {
        Segments.copy(source, offset, memory, cursor, bytes);
        cursor += bytes;
        return this;
    }

    /** The native memory in which a caller can build the payload itself, at {@link #skip}. */
    public final MemorySegment memory() {
        return memory;
    }

    /** Passes over payload that the caller fills, and gives its offset in {@link #memory}. */
    public final long skip(long bytes) {
        cursor += bytes;
        return cursor - bytes;
    }

    /** Commits the frame. It leaves with the next {@link Peer#push}, wait, full buffer or timer tick. */
    public abstract void end();
}
