package dev.yonder.internal.channel;

import dev.yonder.internal.memory.PieceCopier;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.memory.Spans;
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
        if (bytes < PieceCopier.SHORTEST_BYTES) {
            memory.copyFrom(cursor, source, offset, bytes);
        } else {
            fillLong(source, offset, (int) bytes);
        }
        cursor += bytes;
        return this;
    }

    /** Appends all of a {@linkplain dev.yonder.internal.memory.Spans span}. */
    public final FrameWriter span(Object base, long address, long bytes) {
        if (bytes < PieceCopier.SHORTEST_BYTES) {
            memory.copyFromSpan(cursor, base, address, bytes);
        } else {
            fillLong(base, Spans.isArray(base) ? address : 0, (int) bytes);
        }
        cursor += bytes;
        return this;
    }

    /** Copies to the cursor from a segment, or from the array of a span. */
    void fillLong(Object source, long offset, int bytes) {
        memory.copyFromEither(cursor, source, offset, bytes);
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
