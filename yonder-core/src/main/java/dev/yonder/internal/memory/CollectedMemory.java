package dev.yonder.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Allocates memory that the program keeps and the garbage collector frees. It is native, because no heap segment is
 * both aligned for every type and viewable as a ByteBuffer. Not thread-safe.
 */
public final class CollectedMemory {
    private static final long ALIGNMENT = 2L * Long.BYTES;

    /** Small segments share a block, which spreads the cost of its cleaner. One that is kept keeps the whole block. */
    private static final long BLOCK_BYTES = 2 << 10;

    private static final long LARGEST_SHARED_BYTES = 256;

    private static final int BALLAST_BYTES = 64 << 10;

    /** The allocator maps larger memory anew in any case, and the JVM's limit is reached after a few. */
    private static final long MOST_BALLAST_BYTES = 32 << 20;

    private MemorySegment block = MemorySegment.NULL;
    private long used;

    /** New memory of zeros. It counts against the JVM's limit for direct buffers, which by default is the heap's size. */
    public MemorySegment allocate(long bytes) {
        if (bytes > LARGEST_SHARED_BYTES) {
            return alone(bytes);
        }
        if (used + bytes > block.byteSize()) {
            block = alone(BLOCK_BYTES);
            used = 0;
        }
        MemorySegment memory = block.asSlice(used, bytes);
        used += bytes + ALIGNMENT - 1 & -ALIGNMENT;
        return memory;
    }

    /** Like {@link #allocate}, for any thread. */
    public static MemorySegment alone(long bytes) {
        FaultPoints.allocation();
        MemorySegment memory = Arena.ofAuto().allocate(bytes, ALIGNMENT);
        weighOnHeap(Math.min(bytes, MOST_BALLAST_BYTES));
        return memory;
    }

    /**
     * Makes as much garbage on the heap. The collector does not see native memory, so a program that allocates little else would pile
     * up a heap's worth of it, and pay a page fault for every page. This way it is freed as often as the young generation fills.
     */
    private static void weighOnHeap(long bytes) {
        for (long left = bytes; left > 0; left -= BALLAST_BYTES) {
            // Hashing keeps the compiler from removing the array.
            var _ = System.identityHashCode(new byte[(int) Math.min(left, BALLAST_BYTES)]);
        }
    }
}
