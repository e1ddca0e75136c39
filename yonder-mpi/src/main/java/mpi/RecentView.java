package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The memory of the buffer that a call last used. Making a view costs more than a small transfer, and programs use one
 * buffer again and again. Any thread may use it: the entry is immutable.
 */
final class RecentView {
    /** A larger buffer is not kept from the collector. */
    private static final long LARGEST_KEPT_BYTES = 1 << 16;

    private record Entry(@Nullable Buffer buffer, long bytes, MemorySegment memory) {}

    private Entry last = new Entry(null, -1, MemorySegment.NULL);

    /** Gives a buffer's first bytes, which must be there. */
    @SuppressWarnings("ReferenceEquality") // Equal buffers are not the same memory.
    MemorySegment first(Buffer buffer, long bytes) {
        Entry entry = last;
        return entry.buffer == buffer && entry.bytes == bytes ? entry.memory : renew(buffer, bytes);
    }

    private MemorySegment renew(Buffer buffer, long bytes) {
        MemorySegment whole = Buffers.memoryOf(buffer);
        MemorySegment memory = Buffers.first(whole, bytes);
        if (whole.byteSize() <= LARGEST_KEPT_BYTES) {
            last = new Entry(buffer, bytes, memory);
        }
        return memory;
    }
}
