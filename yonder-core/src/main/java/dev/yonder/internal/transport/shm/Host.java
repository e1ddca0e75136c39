package dev.yonder.internal.transport.shm;

import dev.yonder.internal.transport.SharedMemory;

/** One rank's access to the memory that it shares with its peers. */
interface Host extends SharedMemory, AutoCloseable {
    long PAGE_BYTES = 4096;

    /** Makes this rank's zeroed inbox. Called once. */
    InboxMemory createInbox(long headerBytes, long poolBytes);

    /** Opens a peer's inbox, and throws {@link dev.yonder.error.YonderException} if that cannot be done. */
    InboxMemory openInbox(String handle);

    /** Lets go of every inbox. Regions live on until they are closed themselves. */
    @Override
    void close();
}
