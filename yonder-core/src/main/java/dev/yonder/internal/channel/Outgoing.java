package dev.yonder.internal.channel;

/**
 * An entry in a peer's send queue, which writes its frames once there is room. Every method runs under the engine lock.
 */
public interface Outgoing {
    /**
     * Writes as many of its frames as {@link Peer#begin} admits, and nothing else.
     *
     * @return whether it has written its last
     */
    boolean writeTo(Peer peer);

    /** The completion callback at the origin: runs once, after it has left the queue. */
    default void written() {}

    /** Runs instead of {@link #written} if the peer dies first. */
    default void dropped(Peer peer) {}
}
