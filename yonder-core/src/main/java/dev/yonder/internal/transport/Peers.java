package dev.yonder.internal.transport;

import dev.yonder.internal.memory.BufferPool;

/** The callbacks through which a transport reaches the layers above. Called only with the engine lock held. */
public interface Peers {
    /**
     * The address that a peer published for this transport. It is always known for a peer passed to
     * {@link Transport#link}.
     */
    String address(int rank);

    /** Tells whether a peer's {@link #address} is known. If not, the action runs under the engine lock once it is. */
    default boolean lookUp(int rank, Runnable whenKnown) {
        return true;
    }

    /** Where the messages from a peer go. Always the same object for a rank. */
    Receiver receiver(int rank);

    /**
     * Reports a peer's death, after all that did arrive from it has been handed over.
     *
     * @param cause reads on from "rank 3", as in "closed its connection without leaving"
     */
    void died(int rank, String cause);

    /** Where a transport takes the buffers in which it packs and reassembles messages. */
    BufferPool pool();

    /** The most bytes that any rank of the job claims for one message, apart from pieces. */
    int largestMessage();

    /** The most that a link's own send buffer may hold. It is more than any message, except one for which the link is first asked whether it {@link Link#suitsWhole}. */
    int sendBufferBytes();
}
