package dev.yonder.internal.transport;

import dev.yonder.internal.memory.BufferPool;

/** What a transport knows of the layers above it. Called only with the engine lock held. */
public interface Peers {
    /** What the same transport of a peer published. The first call for a rank asks the launcher. */
    String address(int rank);

    /** Where the messages from a peer go. Always the same object for a rank. */
    Receiver receiver(int rank);

    /**
     * Reports a peer's death, after all that did arrive from it has been handed over.
     *
     * @param cause reads on from "rank 3", as in "closed its connection without leaving"
     */
    void died(int rank, String cause);

    /**
     * Runs a wait for a peer, during which this rank does nothing else. If it is long, the log and the status show it.
     *
     * @param awaited reads on from "waits for"
     */
    void standStill(int rank, String awaited, Runnable wait);

    /** Where a transport takes the buffers in which it packs and reassembles messages. */
    BufferPool pool();

    /** The most bytes that any rank of the job claims for one message, apart from pieces. */
    int largestMessage();

    /** The most that a link's own send buffer may hold. It is more than the largest message. */
    int sendBufferBytes();
}
