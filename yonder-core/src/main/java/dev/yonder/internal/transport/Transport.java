package dev.yonder.internal.transport;

import org.jspecify.annotations.Nullable;

/**
 * Carries messages, reliably and in order, in each direction between this rank and each peer.
 *
 * <p>The caller holds the rank's engine lock in every call to a transport or its links, except {@link #sleep}, {@link
 * #wake} and {@link #close}. So a transport needs no lock of its own, and must never wait. The caller may be a virtual
 * thread, and may have its interrupt status set.
 */
public interface Transport extends AutoCloseable {
    /** The name that users know it by, such as "shm". */
    String name();

    /** What a peer needs to reach this rank, as text. It is published once, before {@link #start}. */
    String address();

    /** Whether this transport can reach the rank that published this address. Both ends give the same answer. */
    boolean reaches(String peerAddress);

    /** Starts serving. Peers may have begun to connect and write already. */
    void start(Peers peers);

    /** Gives the link to a peer. Called at most once per peer, on first use, and never for this rank itself. */
    Link link(int rank);

    /**
     * Hands what has arrived to the receivers, and advances connections. It may stop once a receiver has enough. Waiting threads call this in a tight loop,
     * so with nothing to do it is cheap and allocates nothing.
     *
     * @return whether anything happened
     */
    boolean poll();

    /** Checks time limits and whether peers are alive. Called about ten times a second. */
    void inspect(long nowNanos);

    /**
     * Asks that {@link #sleep} end when a message arrives, or when a link that refused a claim or a flush has room again. The caller then
     * polls and retries its sends once more, and sleeps only if that found nothing.
     */
    void arm();

    /** Sleeps until there is work, {@link #wake} is called, or the time is over. One platform thread calls this. */
    void sleep(long timeoutNanos);

    /** Undoes {@link #arm}, so that peers stop paying for wake-ups. */
    void disarm();

    /** Ends the current or the next {@link #sleep}. Any thread may call this, also after {@link #close}. */
    void wake();

    /** The number of peers with an open connection or ring right now. */
    int connectedPeers();

    /**
     * Announces the end of every link, behind all that has been flushed. Called repeatedly, between polls, once every rank
     * has left.
     *
     * @return whether closing now loses nothing for any live peer
     */
    boolean finish();

    /** The way to share memory with the peers that this transport reaches, if there is one. */
    default @Nullable SharedMemory sharedMemory() {
        return null;
    }

    /** The way to have devices read and write the memory of the peers that this transport reaches, if there is one. */
    default @Nullable RemoteMemory remoteMemory() {
        return null;
    }

    /** The simulator that stands in for progress threads, if this transport is simulated. */
    default @Nullable Simulation simulation() {
        return null;
    }

    /** Frees everything. Without a completed {@link #finish}, peers see this rank as dead. No thread is in sleep. */
    @Override
    void close();
}
