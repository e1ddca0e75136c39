package dev.yonder.internal.transport;

import dev.yonder.internal.memory.Loan;

/** A link with a send buffer of its own, which can lengthen a message, and can send a payload from where it lies. */
public interface GatheringLink extends Link {
    /**
     * Commits the last claim as the header of a message whose payload stays in its place, and admits no claim until
     * that has left. If the loan is recalled first, the rest goes from a copy. If its arena is closed first, the rest
     * goes as zeros, which the sender must tell the receiver.
     *
     * @param headerBytes a multiple of 8, and at most 1,024
     * @param payloadBytes at most {@link #pieceBytes}
     */
    void commit(int id, int headerBytes, Loan payload, long payloadOffset, int payloadBytes);

    /** Whether some of a payload from this loan has yet to leave. */
    boolean sends(Loan payload);

    /** Whether a device is reading the payload in place, which only a {@linkplain Loan#isPinnable pinnable} loan allows. */
    boolean readsPayload();

    /**
     * Claims room behind the last message, if none of that has left and it stays within a size.
     *
     * @return the room's offset in {@link #buffer}, or {@link #NO_ROOM}
     */
    long claimExtension(int bytes, int mostBytes);

    /** Adds the room of {@link #claimExtension} to the last message. */
    void commitExtension(int bytes);
}
