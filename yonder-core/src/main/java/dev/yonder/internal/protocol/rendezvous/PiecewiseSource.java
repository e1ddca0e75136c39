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

    /** Asks for a key as soon as the payload can be read. If the receiver would share, the key may let it read by itself. */
    void open(long ticket, boolean share);

    /** Asks for a range of a payload that has been opened. */
    void sendRange(long ticket, long offset, long bytes);

    /** Hears that the receiver has done with the key, and tells whether what it read was the payload. */
    boolean endSharing();

    /** Hears that the receiver has given up, with its key, and has left the message to a later receive. */
    void awaitAnotherReceive();

    /** Ends the transfer, well if there is no failure. */
    void finish(@Nullable RuntimeException failure);

    /** Hears that some rank has died or left. */
    void lost(int rank, boolean died);
}
