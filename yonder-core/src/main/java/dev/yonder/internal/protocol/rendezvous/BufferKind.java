package dev.yonder.internal.protocol.rendezvous;

/** The kinds of memory that a transfer can begin or end in, told apart by who can reach them. */
enum BufferKind {
    /** An array, which the collector moves, so that only its own process can copy it. */
    HEAP,

    /** Memory with a fixed address, which the kernel can read for another process of the host. */
    NATIVE,

    /** A block of a {@link BlockPool}, which every rank of the host can map. */
    MAPPED;

    /** The kind of what lies at a place of {@link PoolMappings}, at an address, or at 0. */
    static BufferKind at(long address) {
        return address < 0 ? MAPPED : address > 0 ? NATIVE : HEAP;
    }
}
