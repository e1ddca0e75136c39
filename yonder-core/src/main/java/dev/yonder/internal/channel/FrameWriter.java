package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;

/**
 * Fills one reserved frame in place: the header words, then the payload, then {@link #end} or {@link #send}. Nothing else
 * may go to the peer meanwhile. A frame that is not ended, because reading its payload threw, leaves no trace.
 */
public abstract sealed class FrameWriter permits LinkWriter, QueuedFrames {
    RawMemory memory = RawMemory.NONE;
    long cursor;

    public final FrameWriter word(long value) {
        memory.putLong(cursor, value);
        cursor += Long.BYTES;
        return this;
    }

    public final FrameWriter payload(MemorySegment source, long offset, long bytes) {
        memory.copyFrom(cursor, source, offset, bytes);
        cursor += bytes;
        return this;
    }

    /** Appends a long payload, in the way that suits the link. */
    public FrameWriter longPayload(MemorySegment source) {
        return payload(source, 0, source.byteSize());
    }

    /** Appends all of a {@linkplain dev.yonder.internal.memory.Spans span}. */
    public final FrameWriter span(Object base, long address, long bytes) {
        memory.copyFromSpan(cursor, base, address, bytes);
        cursor += bytes;
        return this;
    }

    /** The native memory in which a caller can build the payload itself, at {@link #skip}. */
    public final MemorySegment memory() {
        return memory.segment();
    }

    /** Skips payload bytes that the caller fills itself, and gives their offset in {@link #memory}. */
    public final long skip(long bytes) {
        cursor += bytes;
        return cursor - bytes;
    }

    /** Commits the frame. It leaves with the next {@link Peer#push}, wait, full batch or timer tick. */
    public abstract void end();

    /** Commits the frame, and leaves it to the caller to see to a {@link Peer#push} or {@link Peer#pushLater}. */
    public void hold() {
        end();
    }

    /** Commits the frame and pushes it. */
    public abstract void send();

    /** Whether the frame found no room, and waits in the peer's queue. */
    public final boolean isQueued() {
        return this instanceof QueuedFrames;
    }
}
