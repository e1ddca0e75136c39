package dev.yonder.internal.transport;

import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RawMemory;
import org.jspecify.annotations.Nullable;

/**
 * Takes the messages of one peer, and never throws. During a call it may open links, send on any link and abandon any
 * link, but it does not poll.
 */
public interface Receiver {
    /**
     * Handles a message in place, with no copy. The memory is valid during the call only.
     *
     * @return false if the polling thread has what it waits for, so that further messages may wait for the next poll
     */
    boolean receive(int id, RawMemory memory, long offset, int bytes);

    /**
     * Takes the header of a message that a {@link GatheringLink} has sent with its payload apart. The header stays valid
     * until {@link #placed}.
     *
     * @return where the payload goes, or null to drop it
     */
    @Nullable
    Placement place(int id, RawMemory memory, long offset, int headerBytes, int payloadBytes);

    /** Called when all of the payload of the last {@link #place} has arrived. */
    void placed();

    /** Called when the peer has violated the transport's format. Nothing more is delivered from it. */
    void garbled(String fault);

    /** The start of a payload's room in lent memory. Bytes for a loan that no longer holds are dropped. */
    record Placement(Loan loan, long offset) {}
}
