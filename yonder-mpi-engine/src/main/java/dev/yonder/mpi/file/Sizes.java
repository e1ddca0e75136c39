package dev.yonder.mpi.file;

import java.lang.foreign.MemorySegment;

/** Changes the size of a file. One rank does it, while the others wait. */
final class Sizes {
    private Sizes() {}

    /** Cuts the file, or extends it with a hole. */
    static void set(Disk disk, Scratch scratch, long size) {
        if (size <= disk.size()) {
            disk.truncate(size);
            return;
        }
        try (Scratch.Buffer zero = scratch.buffer(1)) {
            disk.write(size - 1, zero.first(1).fill((byte) 0));
        }
    }

    /** Has the file system reserve the first bytes, by writing them. If there is no room, the file keeps its size. */
    static void preallocate(Disk disk, Scratch scratch, long size) {
        long before = disk.size();
        try (Scratch.Buffer buffer = scratch.buffer(Math.min(size, IndependentIo.CHUNK_BYTES))) {
            // What the file has already is written back, since it may have holes.
            for (long offset = disk.isReadable() ? 0 : before; offset < size; offset += IndependentIo.CHUNK_BYTES) {
                MemorySegment chunk = buffer.first(Math.min(size - offset, IndependentIo.CHUNK_BYTES));
                chunk.asSlice(offset < before ? disk.read(offset, chunk) : 0).fill((byte) 0);
                disk.write(offset, chunk);
            }
        } catch (RuntimeException e) {
            disk.truncate(before);
            throw e;
        }
    }
}
