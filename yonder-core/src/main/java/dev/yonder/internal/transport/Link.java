package dev.yonder.internal.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The outgoing stream to one peer. A write takes what fits now, which is nothing while a connection is being made. */
public interface Link {
    /**
     * Writes packed frames, and wakes the peer if it sleeps.
     *
     * @param packed a native buffer of the channel's, under 2 GiB, that is passed again and again
     * @return the bytes taken
     */
    long write(MemorySegment packed, long offset, long bytes);

    /**
     * Writes packed frames and then a payload, which goes from its own memory with no staging copy if it is native.
     * If the payload's arena has been closed, this throws {@code IllegalStateException} having taken nothing.
     *
     * @param bytes may be 0
     * @param payload heap, native or mapped memory of any size and alignment
     * @return the bytes taken from both together
     */
    long write(
            MemorySegment packed,
            long offset,
            long bytes,
            MemorySegment payload,
            long payloadOffset,
            long payloadBytes);

    /**
     * The same for a native payload that stays allocated and unchanged for as long as the link {@link #readsPayload}, unless
     * the peer is abandoned. The link may start on bytes that it counts as taken only in a later write, which must begin with
     * them.
     */
    default long writeSteady(
            MemorySegment packed,
            long offset,
            long bytes,
            MemorySegment payload,
            long payloadOffset,
            long payloadBytes) {
        return write(packed, offset, bytes, payload, payloadOffset, payloadBytes);
    }

    /** Whether the link is at work on a steady payload's own memory. */
    default boolean readsPayload() {
        return false;
    }

    /** The outgoing stream, if it lies in memory and has been used. */
    default @Nullable InPlaceWriter inPlaceWriter() {
        return null;
    }

    /** The incoming stream, if it lies in memory and has been used. */
    default @Nullable InPlaceReader inPlaceReader() {
        return null;
    }

    /** Ends the peer's {@link Transport#sleep} without sending, after a change to memory that is shared with it. */
    default void ring() {}

    /** Whether {@link #readMemory} works for this peer. */
    default boolean readsMemory() {
        return false;
    }

    /**
     * Copies from an address of the peer's process into native memory. Needs no lock.
     *
     * @return false if that memory or process is gone, or the call was denied
     */
    default boolean readMemory(long address, MemorySegment into) {
        return false;
    }

    /** Whether the peer is known to have ended its streams in good order, after which it answers nothing. */
    default boolean hasEnded() {
        return false;
    }

    /** Drops the streams to and from a peer that is known to be dead. */
    void abandon();
}
