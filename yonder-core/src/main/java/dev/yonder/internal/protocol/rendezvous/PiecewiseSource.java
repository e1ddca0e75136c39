package dev.yonder.internal.protocol.rendezvous;

import org.jspecify.annotations.Nullable;

/**
 * An offered payload that is not in host memory, and so is read a piece at a time. Its methods are called under the engine lock
 * and never wait. Each request is answered later, once, through {@link PiecewiseTransfers}.
 */
public interface PiecewiseSource {
    long bytes();

    /** Whether the receiver's program has yet to ask for it. */
    boolean needsCall();

    /** Asks for all of it to be pushed, by a receiver that has a place for all. */
    void sendAll(long pullId);

    /**
     * Asks for a key as soon as the payload can be read. With {@code share}, the key may let the receiver map and read
     * it directly.
     */
    void open(long ticket, boolean share);

    /** Asks for a range of a payload that has been opened. */
    void sendRange(long ticket, long offset, long bytes);

    /**
     * Called when the receiver has released the key. Tells whether the memory held the payload while the receiver read
     * it.
     */
    boolean endSharing();

    /** Called when the receiver has given up, released its key, and left the message for a later receive. */
    void awaitAnotherReceive();

    /** Ends the transfer, successfully if the failure is null. */
    void finish(@Nullable RuntimeException failure);

    /** Called when any rank dies or leaves. */
    void lost(int rank, boolean died);
}
