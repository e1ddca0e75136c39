package dev.yonder.mpi.data;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The memory of the buffers that calls have used lately. Making a view costs as much as a small put, and programs use a few
 * buffers again and again. Threads may race for a slot, since the entries are immutable.
 */
final class RecentViews {
    /** A larger buffer is not kept from the collector. */
    private static final long LARGEST_KEPT_BYTES = 1 << 16;

    private static final int SLOTS = 4;
    /** Only one miss in so many is kept, so that a program that makes a slice for each call pays for no entries. */
    private static final int MISSES_PER_ENTRY = 7;

    private record Entry(@Nullable Buffer buffer, MemorySegment memory) {}

    private final Entry[] entries = new Entry[SLOTS];
    private int misses;

    RecentViews() {
        Arrays.fill(entries, new Entry(null, MemorySegment.NULL));
    }

    /** Gives all of a buffer, whatever its position and limit. */
    @SuppressWarnings("ReferenceEquality") // Equal buffers are not the same memory.
    MemorySegment of(Buffer buffer) {
        for (int slot = 0; slot < SLOTS; slot++) {
            Entry entry = entries[slot];
            if (entry.buffer == buffer) {
                return entry.memory;
            }
        }
        return make(buffer);
    }

    private MemorySegment make(Buffer buffer) {
        MemorySegment memory = MemorySegment.ofBuffer(
                buffer.remaining() == buffer.capacity()
                        ? buffer
                        : buffer.duplicate().clear());
        int miss = misses++;
        if (miss % MISSES_PER_ENTRY == 0 && memory.byteSize() <= LARGEST_KEPT_BYTES) {
            entries[miss & (SLOTS - 1)] = new Entry(buffer, memory);
        }
        return memory;
    }
}
