package dev.yonder.mpi.file;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A program's data as the row of bytes that a file holds of it. It is converted a range at a time, which bounds the memory. */
interface Payload {
    long bytes();

    /** Gives the program's own memory if the row lies there as it is, and else null. */
    @Nullable
    MemorySegment inPlace();

    /** Fills some memory with the range that starts at a byte of the row. */
    void pack(long from, MemorySegment into);

    /** Brings a range to its places in the program's memory. It may spoil the range. */
    void unpack(long from, MemorySegment range);

    /** Gives the size of the program's items, with no gaps, that the first bytes of the row stand for. */
    long packedBytes(long rowBytes);

    /** Completes the program's buffer after a read of so many {@link #packedBytes}. Only the program's thread may call it. */
    void settle(long packedBytes);
}
