package dev.yonder.internal.transport;

import java.lang.foreign.MemorySegment;

/** Memory that the ranks of one host can all map. Thread-safe, and needs no engine lock. */
public interface SharedMemory {
    /** Names the set of ranks that can map each other's memory. */
    String host();

    /**
     * Makes zeroed, page-aligned memory whose pages are committed.
     *
     * @throws dev.yonder.error.LimitExceededException if the host or the cgroup has no room, with the numbers
     */
    Region create(long bytes);

    /** Maps what a rank of this host created. The creator keeps its region open, and unsealed, until this returns. */
    Region map(String handle);

    /** Like {@link #create}, for memory of which little may ever be used. Where possible, a page is taken on its first use. */
    default Region createLazily(long bytes) {
        return create(bytes);
    }

    /** Like {@link #map}, for what {@link #createLazily} made. */
    default Region mapLazily(String handle) {
        return map(handle);
    }

    /**
     * Stores the number of the calling thread's core in the int at an address of a mapped region. Where that cannot be known,
     * the int stays as it is.
     */
    default void storeCore(long address) {}

    /** One rank's mapping. The memory lives until every rank has closed its own. */
    interface Region extends AutoCloseable {
        /** The memory, for any thread. Access after the last close throws; it never crashes. */
        MemorySegment memory();

        /** At most 96 ASCII characters with which peers map this region. */
        String handle();

        /** Says that every peer has mapped the region, which frees its descriptor. */
        void seal();

        /** Unmaps. Throws {@code IllegalStateException}, and can be repeated, while a channel uses the memory. */
        @Override
        void close();
    }
}
