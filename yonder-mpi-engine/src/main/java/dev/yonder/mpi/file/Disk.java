package dev.yonder.mpi.file;

import java.lang.foreign.MemorySegment;

/** One rank's open file. Every method is thread-safe, ignores interrupts, and gives its failures their MPI class. */
interface Disk {
    /** Fills native memory from an offset, and gives the number of bytes, which falls short only at the file's end. */
    long read(long offset, MemorySegment into);

    /** Writes all of some native memory. */
    void write(long offset, MemorySegment from);

    long size();

    /** Cuts off what lies beyond a size. A shorter file stays as it is. */
    void truncate(long size);

    /** Waits until the storage device has this rank's writes. */
    void force();

    boolean isReadable();

    void close();
}
