package dev.yonder.internal.transport;

import dev.yonder.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;

/**
 * The way to one peer, on which messages arrive whole and in order. A sender claims room, fills it in place and commits
 * it. Committed messages may be held until {@link #flush}, so that small ones travel together.
 */
public interface Link {
    long NO_ROOM = -1;

    /** A message's id, which the transport carries for the layer above, is below this. */
    int IDS = 1 << 23;

    /**
     * Claims room for a message of up to {@link Peers#largestMessage} bytes. A claim that is not committed leaves no
     * trace. What is sent to a peer that is gone vanishes, so that nobody waits for room.
     *
     * @return its offset in {@link #buffer}, or {@link #NO_ROOM}, after which a later poll or flush may make room
     */
    long claim(int bytes);

    /** Whether a message of this size costs less when it is claimed whole than when it is offered and then sent in pieces. */
    default boolean suitsWhole(int bytes) {
        return true;
    }

    /** The memory of the last claim. It is valid until the next call to this link. */
    RawMemory buffer();

    /** Adds the message of the last claim to those that leave next. A full batch leaves at once. */
    void commit(int id, int bytes);

    /** Hands on as much as the peer takes now, and wakes the peer if it sleeps. Tells whether that was anything. */
    boolean flush();

    /** Whether committed messages wait for a further {@link #flush}. */
    boolean hasUnsent();

    /** The payload size into which a transfer of so many bytes is best cut. Such a piece may be claimed with its header. */
    int pieceBytes(long transferBytes);

    /** Copies a long payload to its place in the last claim, from a segment or from the array of a span. */
    default void fillPiece(long offset, Object source, long sourceOffset, int bytes) {
        buffer().copyFromEither(offset, source, sourceOffset, bytes);
    }

    /** Frees what a link that has been idle for a while can do without. */
    default void trim() {}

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

    /** Whether the peer is known to have ended its links in good order, after which it answers nothing. */
    default boolean hasEnded() {
        return false;
    }

    /** Drops all traffic to and from a peer that is known to be dead. */
    void abandon();
}
