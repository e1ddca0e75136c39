package dev.yonder.internal.protocol.collective;

import java.lang.foreign.MemorySegment;

/** A collective call on buffers whose arguments have been checked, ready to be run or started. */
public final class Call {
    /** Stands for a buffer that this rank does not use. */
    static final MemorySegment UNUSED = MemorySegment.NULL;

    final Collective kind;
    final long signature;
    final long extent;
    final MemorySegment source;
    final MemorySegment destination;
    final Algorithm algorithm;

    /** The extent must agree on all ranks: a size in bytes, a negative digest of many sizes, or 0. */
    Call(
            Collective kind,
            long signature,
            long extent,
            MemorySegment source,
            MemorySegment destination,
            Algorithm algorithm) {
        this.kind = kind;
        this.signature = signature;
        this.extent = extent;
        this.source = source;
        this.destination = destination;
        this.algorithm = algorithm;
    }

    /** Writes this rank's schedule, on forms of the call's buffers that every thread can use. */
    interface Algorithm {
        void plan(Schedule schedule, MemorySegment source, MemorySegment destination);
    }
}
