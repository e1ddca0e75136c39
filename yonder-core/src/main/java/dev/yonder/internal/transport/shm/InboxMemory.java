package dev.yonder.internal.transport.shm;

import java.lang.foreign.MemorySegment;

/** What a host provides for one rank's inbox: its memory, and the ways to reach its owner. */
interface InboxMemory extends Doorbell.Parking {
    /** What peers pass to {@link Host#openInbox}. */
    String handle();

    /** The inbox from its start, at least up to the pool. */
    MemorySegment header();

    /** A ring of the pool, by its offset in the inbox. It costs no memory before it is asked for. */
    MemorySegment ring(long offset, long bytes);

    /** Whether the owner has neither closed its transport nor exited. */
    boolean isOwnerPresent();

    /** Whether {@link #readOwner} works, which may take a system call to find out. */
    boolean canReadOwner();

    /** Copies from an address of the owner's process, and says whether that worked. Any thread may call this. */
    boolean readOwner(long address, MemorySegment into);
}
